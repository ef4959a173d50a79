// A job's status badge and progress bar, and cancelling it.

import { send } from "../api.js";
import { h } from "../dom.js";
import { percent, title } from "../format.js";
import { badge } from "../widgets.js";

const TONES = { running: "busy", succeeded: "good", failed: "bad" };

export function isUnfinished(job) {
  return job.status === "queued" || job.status === "running";
}

export function statusBadge(job) {
  return job.waiting ? badge("Waiting", "warn") : badge(title(job.status), TONES[job.status]);
}

export function progressBar(share, label) {
  const bar = h("progress", { value: share, "aria-label": label });
  return h("div.meter", bar, h("span", percent(share)));
}

export function cancel(job) {
  return send("POST", `jobs/${job.id}/cancel`);
}
