// The list of files to upload, with each one's state. It lasts while other pages are shown.
//
// A file is chosen, then waiting, then sending, and ends as submitted or failed.

import { idempotencyKey, upload } from "../api.js";
import { fill, h } from "../dom.js";
import { bytes, count } from "../format.js";
import { badge, iconButton, toast } from "../widgets.js";
import { progressBar } from "./status.js";

const BADGES = {
  chosen: ["Ready"],
  waiting: ["Waiting", "busy"],
  submitted: ["Submitted", "good"],
  failed: ["Failed", "bad"],
};

let entries = [];
let onRetry = () => {};
const list = h("ul.uploads", { "aria-label": "Uploads" });
const clear = h("button.quiet", { type: "button", onclick: () => forget(inState("submitted")) });
clear.append("Clear submitted");
const section = h("div.upload-list", { hidden: true }, list, clear);

addEventListener("beforeunload", (event) => isUploading() && event.preventDefault());
addEventListener("signout", () => forget(entries));

/** `retry` is called when a failed file has been chosen again, and should be sent. */
export function uploadList(retry) {
  onRetry = retry;
  return section;
}

export function isUploading() {
  return inState("waiting", "sending").length > 0;
}

export function hasChosenFiles() {
  return inState("chosen").length > 0;
}

export function unsentFiles() {
  return inState("chosen", "waiting", "sending").length;
}

/** Adds files to the list. One that is already there, and not yet submitted, takes its own place. */
export function choose(files) {
  const identity = ({ name, size, lastModified }) => `${size} ${lastModified} ${name}`;
  const known = new Map(
    entries.filter(({ state }) => state !== "submitted").map((e) => [identity(e.file), e]),
  );
  for (const file of files) {
    let entry = known.get(identity(file));
    if (entry && entry.state !== "failed") continue;
    if (!entry) {
      entries.push((entry = { element: h("li") }));
      list.append(entry.element);
    }
    const fault = file.size ? null : "The file is empty, or is a folder.";
    update(entry, { file, state: fault ? "failed" : "chosen", fault });
  }
}

/**
 * Queues the chosen files, as jobs with these fields. `onError` sees each file's error, and returns
 * whether a field of the form was at fault. If no upload was running, this resolves once all have
 * ended, to the job of a file that was alone in the list.
 */
export async function sendChosen(fields, onError) {
  const wasUploading = isUploading();
  for (const entry of inState("chosen")) {
    // The same key with other fields would be refused.
    const isRepeat = JSON.stringify(fields) === JSON.stringify(entry.fields);
    update(entry, { state: "waiting", fields, key: isRepeat ? entry.key : idempotencyKey() });
  }
  if (wasUploading) return;
  const tried = new Set();
  for (let entry; (entry = inState("waiting")[0]);) {
    tried.add(entry);
    const error = await sendOne(entry);
    if (!error) continue;
    // The other files would meet the same refusal, so they wait for the user to mend it.
    if (onError(error)) inState("waiting").concat(entry).forEach(chooseAgain);
    else if ([401, 403].includes(error.status)) inState("waiting").forEach(chooseAgain);
  }
  const [submitted, failed] = ["submitted", "failed"].map((state) =>
    inState(state).filter((entry) => tried.has(entry)),
  );
  if (section.isConnected && entries.length === 1 && submitted.length) {
    forget(submitted);
    return submitted[0].job;
  }
  if (failed.length) toast(`${count(failed.length, "upload")} failed. See the Jobs page.`, "bad");
  else if (submitted.length) toast(`${count(submitted.length, "job")} submitted`);
}

/** Resolves to the error, if there was one. */
async function sendOne(entry) {
  const { file, fields, key } = entry;
  const [stop, bar] = [new AbortController(), h("div", progressBar(0, `Upload of ${file.name}`))];
  update(entry, { state: "sending", stop, bar });
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, JSON.stringify(value));
  // A form escapes a quote or a line break in these ways, so the API would undo them.
  if (/%(22|0A|0D)/.test(file.name)) form.append("name", file.name);
  form.append("file", file);
  const onProgress = (share) => fill(bar, progressBar(share, `Upload of ${file.name}`));
  try {
    await file.slice(0, 1).arrayBuffer().catch(unreadable);
    const job = await upload(form, onProgress, stop.signal, { "Idempotency-Key": key });
    update(entry, { state: "submitted", job });
  } catch (error) {
    update(entry, { state: "failed", fault: error.message });
    return error;
  }
}

function unreadable() {
  throw new Error("The file cannot be read. If it is a folder, add the videos in it.");
}

function chooseAgain(entry) {
  update(entry, { state: "chosen" });
}

function inState(...states) {
  return entries.filter(({ state }) => states.includes(state));
}

function forget(unwanted) {
  for (const { stop } of unwanted) stop?.abort();
  entries = entries.filter((entry) => !unwanted.includes(entry));
  fill(
    list,
    entries.map(({ element }) => element),
  );
  showSection();
}

function update(entry, changes) {
  const { file, state, fault, job, stop, bar, element } = Object.assign(entry, changes);
  const button = (picture, label, onclick) =>
    iconButton(picture, `${label} ${file.name}`, onclick, { "data-key": picture });
  const retry = () => {
    chooseAgain(entry);
    onRetry();
  };
  fill(
    element,
    h(
      "div.grow",
      state === "submitted" ? h("a", { href: `#/jobs/${job.id}` }, file.name) : file.name,
      state === "sending" ? bar : h("small", bytes(file.size)),
      state === "failed" && h("small.fault", { role: "alert" }, fault),
    ),
    state !== "sending" && badge(...BADGES[state]),
    state === "failed" && file.size > 0 && button("retry", "Retry", retry),
    state === "sending"
      ? button("close", "Stop uploading", () => stop.abort(new Error("The upload was stopped.")))
      : button("close", state === "submitted" ? "Dismiss" : "Remove", () => forget([entry])),
  );
  showSection();
}

function showSection() {
  section.hidden = !entries.length;
  clear.hidden = inState("submitted").length < 2;
}
