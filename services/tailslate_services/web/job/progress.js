// A job that has no result: its progress, or why it stopped.

import { eventsError, send } from "../api.js";
import { h } from "../dom.js";
import { showFault } from "../faults.js";
import { count, sentence, timeOfDay } from "../format.js";
import { icon } from "../icons.js";
import { isUnfinished, progressBar } from "../jobs/status.js";
import { action, empty, notice } from "../widgets.js";

export function progressCard(job, segments) {
  if (job.error) return stopped(job, "alert", "The job failed", sentence(job.error.message));
  if (job.status === "cancelled") {
    return stopped(
      job,
      "close",
      "The job was cancelled",
      "A retry carries on from the segments that were finished.",
    );
  }
  const queued = job.status === "queued";
  const outage = eventsError();
  const activity = queued ? "Waiting for a worker" : "Analysing";
  const heading = isUnfinished(job) ? activity : "Loading the result";
  const note = queued
    ? h(
        "p.soft",
        "If this lasts, see whether the ",
        h("a", { href: "#/pools" }, "pools"),
        " have a worker.",
      )
    : h(
        "p.soft",
        `${count(segments.length, "segment")} scanned. A stronger colour shows where it looked again.`,
      );
  return h(
    "section.card.inset.stack.running",
    h("h2", outage ? "The job's progress is unknown" : heading),
    outage &&
      notice(
        "bad",
        outage.message,
        h("p", "This is how the job was last seen. The page carries on once the server answers."),
      ),
    progressBar(job.progress, "Analysis"),
    !outage && job.waiting && waiting(job.waiting),
    job.video &&
      h(
        "div.coverage",
        job.pipelines.map((name) => coverage(name, segments, job.video)),
      ),
    !outage && note,
  );
}

function waiting({ reason, deadline }) {
  const text = `${sentence(reason)}. The job waits until ${timeOfDay(deadline)}.`;
  return notice("warn", "Waiting for its models", h("p", text));
}

function coverage(pipeline, segments, { duration_s }) {
  const place = (from, to) => ({
    left: `${(100 * from) / duration_s}%`,
    width: `${(100 * (to - from)) / duration_s}%`,
  });
  const mine = segments.filter((segment) => segment.pipelines.includes(pipeline));
  return [
    h("span", pipeline),
    h(
      "div",
      mine.map((each) => h("i", { style: place(each.start_s, each.end_s) })),
    ),
  ];
}

function stopped(job, picture, title, text) {
  const source = h("input", {
    placeholder: "A fresh URL (optional)",
    "aria-label": "A fresh URL for the video",
  });
  const onsubmit = action(async () => {
    const json = { source: source.value.trim() || null };
    try {
      await send("POST", `jobs/${job.id}/retry`, { json });
    } catch (error) {
      if (error.status !== 422) throw error;
      return showFault(source, sentence(error.message.replace(/^Source: /, "")));
    }
    dispatchEvent(new Event("hashchange"));
  });
  const form = h(
    "form.retry",
    { onsubmit },
    source,
    h("button.primary", icon("retry"), "Retry"),
    h("small", "With no URL, a retry reads the job's upload, or else its last URL."),
  );
  return h("section.card", empty(picture, title, text, form));
}
