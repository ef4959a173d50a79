// The form for new jobs: files or a URL, and the pipelines to run.

import { idempotencyKey, send } from "../api.js";
import { fill, h } from "../dom.js";
import { clearFault, showFault, showRefusal } from "../faults.js";
import { field } from "../fields.js";
import { sentence, title } from "../format.js";
import { icon } from "../icons.js";
import { cardHead, notice, toast } from "../widgets.js";
import { choose, hasChosenFiles, isUploading, sendChosen, uploadList } from "./uploads.js";

// The form is kept between visits, so that files added later get the same pipelines and options.
let kept = null;
addEventListener("signout", () => (kept = null));

export function submitForm(pipelines, signal) {
  const offered = JSON.stringify(pipelines);
  if (kept?.offered !== offered) kept = { offered, ...buildForm(pipelines) };
  const { form, drop, addFiles } = kept;
  // The whole window accepts a drop. Otherwise a near miss would make the browser open the file.
  const onDrag = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") addFiles(event.dataTransfer.files);
  };
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag, { signal });
  return form;
}

function buildForm(pipelines) {
  const choices = pipelines.map(pipelineChoice);
  const optionFields = Object.fromEntries(
    choices.flatMap(({ name, fields }) => fields.map((each) => [`${name}.${each.name}`, each])),
  );
  const status = h("div");
  const onchange = () => {
    addFiles(picker.files);
    picker.value = "";
  };
  const picker = h("input.unseen", { type: "file", multiple: true, onchange });
  const words = h("span", h("strong", "Drop videos here"), h("small", "or choose files"));
  const drop = h("label.drop", picker, icon("upload"), words);
  const url = h("input", {
    placeholder: "or paste a URL: https://… or s3://…",
    "aria-label": "Video URL",
    inputmode: "url",
    spellcheck: "false",
  });
  // The last request for a URL, until it is answered.
  let unanswered = null;

  function addFiles(files) {
    choose(files);
    clearFault(url);
    if (isUploading() && hasChosenFiles()) sendFiles();
  }

  /** The job's fields, or null after showing what is wrong with them. */
  function readFields() {
    if (!form.reportValidity()) return null;
    const picked = choices.filter((choice) => choice.box.checked);
    if (!picked.length) {
      showFault(choices[0].box, "Choose at least one thing to look for.");
      return null;
    }
    return {
      pipelines: picked.map(({ name }) => name),
      options: Object.fromEntries(picked.map(({ name, options }) => [name, options()])),
    };
  }

  async function sendFiles(fields = readFields()) {
    if (fields) open(await sendChosen(fields, (error) => showRefusal(error, optionFields)));
  }

  async function sendUrl(json) {
    const request = JSON.stringify(json);
    if (unanswered?.request !== request) unanswered = { request, key: idempotencyKey() };
    try {
      const headers = { "Idempotency-Key": unanswered.key };
      const job = await (await send("POST", "jobs", { json, headers })).json();
      [unanswered, url.value] = [null, ""];
      if (form.isConnected && !isUploading()) open(job);
      else toast("1 job submitted");
    } catch (error) {
      if (!form.isConnected) toast(`The URL was not submitted. ${error.message}`, "bad");
      if (showRefusal(error, optionFields)) return;
      if (error.status === 422) showFault(url, sentence(error.message.replace(/^Source: /, "")));
      else fill(status, notice("bad", "Not submitted", h("p", error.message)));
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    fill(status);
    const source = url.value.trim();
    if (!source && !hasChosenFiles()) {
      return isUploading() || showFault(url, "Choose a video, or paste its URL.");
    }
    const fields = readFields();
    if (fields && hasChosenFiles()) sendFiles(fields);
    if (fields && source) sendUrl({ source, ...fields });
  }

  const wanted = h(
    "fieldset.pipelines",
    { onchange: () => clearFault(choices[0].box) },
    h("legend", "Look for"),
    choices.map((each) => each.element),
  );
  const body = h(
    "div.stack.inset",
    drop,
    uploadList(sendFiles),
    h("div.field", url),
    wanted,
    status,
    h("button.primary", "Analyse"),
  );
  const form = h("form.card", { onsubmit }, cardHead("New job"), body);
  return { form, drop, addFiles };
}

function open(job) {
  if (job) location.hash = `#/jobs/${job.id}`;
}

function pipelineChoice({ name, description, options_schema: { properties = {} } }) {
  const fields = Object.entries(properties).map(([option, schema]) => field(option, schema));
  const settings = h(
    "fieldset.stack",
    fields.map((each) => each.element),
  );
  const details = h("details", { hidden: true }, h("summary", "Options"), settings);
  const onchange = () => (details.hidden = settings.disabled = !(box.checked && fields.length));
  const box = h("input", { type: "checkbox", checked: name === "credits", onchange });
  onchange();
  const label = h(
    "label.check",
    box,
    h("span", title(name), h("small", description.split("\n\n")[0])),
  );
  const differs = ([option, value]) =>
    value !== null && JSON.stringify(value) !== JSON.stringify(properties[option].default);
  const options = () => Object.fromEntries(fields.map((f) => [f.name, f.read()]).filter(differs));
  return { name, box, fields, options, element: h("div", label, details) };
}
