// A job's status badge, progress bar and confidence, and cancelling it.

import { send } from "../api.js";
import { h } from "../dom.js";
import { percent, title } from "../format.js";
import { badge } from "../widgets.js";

const TONES = { running: "busy", failed: "bad" };
// docs/credits.md advises reviewing what is under this.
const DOUBTFUL = 0.8;

export function isUnfinished(job) {
  return job.status === "queued" || job.status === "running";
}

export function statusBadge(job) {
  if (job.review === "approved") return badge("Approved", "good");
  return job.waiting ? badge("Waiting", "warn") : badge(title(job.status), TONES[job.status]);
}

export function confidenceOf({ summary }) {
  const confidence = summary?.confidence;
  if (confidence == null) return null;
  const tone = { "data-tone": confidence < DOUBTFUL ? "warn" : null };
  return h("span.sureness", tone, h("strong.mono", percent(confidence)), " confidence");
}

export function progressBar(share, label) {
  const bar = h("progress", { value: share, "aria-label": label });
  return h("div.meter", bar, h("span", percent(share)));
}

export function cancel(job) {
  return send("POST", `jobs/${job.id}/cancel`);
}
