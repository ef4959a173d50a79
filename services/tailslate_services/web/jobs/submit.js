// The form for new jobs: files or a URL, and the pipelines to run.

import { send, upload } from "../api.js";
import { fill, h } from "../dom.js";
import { field } from "../fields.js";
import { bytes, count, title } from "../format.js";
import { icon } from "../icons.js";
import { action, cardHead, iconButton, notice, toast } from "../widgets.js";
import { progressBar } from "./status.js";

export function submitForm(pipelines, signal) {
  let files = [];
  const choices = pipelines.map(pipelineChoice);
  const [chosen, status] = [h("span"), h("div.stack")];
  const picker = h("input.unseen", {
    type: "file",
    multiple: true,
    onchange: () => setFiles(picker.files),
  });
  const drop = h("label.drop", picker, icon("upload"), chosen);
  const url = h("input", {
    placeholder: "or paste a URL: https://… or s3://…",
    "aria-label": "Video URL",
    inputmode: "url",
    spellcheck: "false",
    oninput: () => setFiles([]),
  });

  function setFiles(given) {
    files = [...given];
    if (files.length) url.value = "";
    else picker.value = "";
    const size = bytes(files.reduce((sum, file) => sum + file.size, 0));
    const name = files.length > 1 ? count(files.length, "video") : files[0]?.name;
    fill(
      chosen,
      h("strong", name ?? "Drop videos here"),
      h("small", name ? size : "or choose files"),
    );
    drop.classList.toggle("filled", files.length > 0);
  }

  async function uploadOne(file, job) {
    const form = new FormData();
    for (const [name, value] of Object.entries(job)) form.append(name, JSON.stringify(value));
    form.append("file", file);
    const [stop, bar] = [new AbortController(), h("div", progressBar(0, "Upload"))];
    const abort = () => stop.abort(new Error("The upload was stopped."));
    fill(
      status,
      h(
        "div.uploading",
        h("small", `Uploading ${file.name}`),
        bar,
        iconButton("close", "Stop the upload", abort),
      ),
    );
    // An upload goes on while other pages of the app are shown, but not if the tab is closed.
    addEventListener("beforeunload", (event) => event.preventDefault(), { signal: stop.signal });
    return upload(form, (share) => fill(bar, progressBar(share, "Upload")), stop.signal).finally(
      abort,
    );
  }

  async function submit() {
    const picked = choices.filter((choice) => choice.box.checked);
    const source = url.value.trim();
    if (!source && !files.length) throw new Error("Choose a video, or paste its URL.");
    if (!picked.length) throw new Error("Choose at least one thing to look for.");
    const job = {
      pipelines: picked.map(({ name }) => name),
      options: Object.fromEntries(picked.map(({ name, options }) => [name, options()])),
    };
    if (source) return [await (await send("POST", "jobs", { json: { source, ...job } })).json()];
    const jobs = [];
    for (const file of files) {
      jobs.push(await uploadOne(file, job));
      // After a failure, only the rest is sent again.
      setFiles(files.filter((other) => other !== file));
    }
    return jobs;
  }

  const onsubmit = action(async () => {
    try {
      const jobs = await submit();
      fill(status);
      if (jobs.length === 1 && !signal.aborted) location.hash = `#/jobs/${jobs[0].id}`;
      else toast(`${count(jobs.length, "job")} submitted`);
    } catch (error) {
      if (signal.aborted) throw error;
      fill(status, notice("bad", "Not submitted", h("p", error.message)));
    }
  });

  // The whole window accepts a drop. Otherwise a near miss would make the browser open the file.
  const onDrag = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") setFiles(event.dataTransfer.files);
  };
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag, { signal });

  setFiles([]);
  const wanted = h(
    "fieldset.pipelines",
    h("legend", "Look for"),
    choices.map((each) => each.element),
  );
  const body = h("div.stack.inset", drop, url, wanted, status, h("button.primary", "Analyse"));
  return h("form.card", { onsubmit }, cardHead("New job"), body);
}

function pipelineChoice({ name, description, options_schema: { properties = {} } }) {
  const fields = Object.entries(properties).map(([option, schema]) => field(option, schema));
  const settings = h(
    "fieldset.stack",
    fields.map((each) => each.element),
  );
  const details = h("details", { hidden: true }, h("summary", "Options"), settings);
  // Open the options, because a browser cannot show an error on a hidden field.
  details.addEventListener("invalid", () => (details.open = true), true);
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
  return { name, box, options, element: h("div", label, details) };
}
