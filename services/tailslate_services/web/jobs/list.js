// The jobs, newest first, with filters and pages.

import { get, poll } from "../api.js";
import { fill, h } from "../dom.js";
import { ago, clock } from "../format.js";
import { action, empty, iconButton, notice } from "../widgets.js";
import { cancel, isUnfinished, progressBar, statusBadge } from "./status.js";

const PAGE_SIZE = 15;
const REFRESH_MS = 1500;
const FILTERS = {
  All: [],
  Active: ["queued", "running"],
  Succeeded: ["succeeded"],
  Failed: ["failed"],
  Cancelled: ["cancelled"],
};

export function jobList(signal) {
  let [statuses, tag, cursors, shown] = [[], "", [], ""];
  const [trouble, body] = [h("div"), h("div")];

  const query = () => {
    const cursor = cursors.slice(-1).map((each) => ["cursor", each]);
    const filters = [...statuses.map((each) => ["status", each]), ...(tag ? [["tag", tag]] : [])];
    return String(new URLSearchParams([["limit", PAGE_SIZE], ...filters, ...cursor]));
  };

  async function refresh() {
    const asked = query();
    const { jobs, next } = await get(`jobs?${asked}`, signal);
    // Rows are replaced only when they differ, as replacing one interrupts a click or selection.
    const state = JSON.stringify([asked, jobs, next, jobs.map((job) => ago(job.created_at))]);
    if (asked !== query() || state === shown) return;
    shown = state;
    const rows = h(
      "ul.job-list",
      jobs.map((job) => row(job, refresh)),
    );
    fill(
      body,
      jobs.length ? rows : emptyState(statuses.length || tag || cursors.length),
      pager(next),
    );
  }

  function showTrouble(error) {
    fill(trouble, error && notice("bad", "This list may be out of date", h("p", error.message)));
  }

  function turnTo(wanted) {
    cursors = wanted;
    refresh().catch(showTrouble);
  }

  function pager(next) {
    if (!next && !cursors.length) return null;
    return h(
      "footer.row.pager",
      h("span.soft", `Page ${cursors.length + 1}`),
      iconButton("back", "Newer jobs", () => turnTo(cursors.slice(0, -1)), {
        disabled: !cursors.length,
      }),
      iconButton("forward", "Older jobs", () => turnTo([...cursors, next]), { disabled: !next }),
    );
  }

  const choices = Object.entries(FILTERS).map(([name, wanted]) => {
    const onchange = () => {
      statuses = wanted;
      turnTo([]);
    };
    return h(
      "label",
      h("input", { type: "radio", name: "status", checked: !wanted.length, onchange }),
      name,
    );
  });
  const tagInput = h("input", {
    type: "search",
    placeholder: "Tag: key=value",
    "aria-label": "Filter by tag",
    pattern: String.raw`[\w.\/\-]{1,64}=.*`,
    onchange: () => tagInput.reportValidity(),
    oninput: () => {
      tag = tagInput.validity.valid ? tagInput.value : "";
      turnTo([]);
    },
  });
  const filters = h("div.segments", { role: "radiogroup", "aria-label": "Status" }, choices);
  return {
    element: h(
      "section.card",
      { "aria-label": "Jobs" },
      h("header.card-head", filters, tagInput),
      trouble,
      body,
    ),
    follow: () => poll(refresh, REFRESH_MS, signal, showTrouble),
  };
}

function row(job, refresh) {
  const facts = [job.video && clock(job.video.duration_s), job.pipelines.join(", ")];
  const tags = Object.entries(job.tags).map(([key, value]) => h("span.tag", `${key}=${value}`));
  const stop = action(() => cancel(job).then(refresh));
  const why = job.error?.message ?? job.waiting?.reason;
  return h(
    "li",
    h(
      "div.about",
      h("a", { href: `#/jobs/${job.id}`, "data-key": job.id }, job.name),
      h("p.soft.facts", facts.filter(Boolean).join(" · "), tags),
      why && h("p.why", { "data-tone": job.error ? "bad" : "warn" }, why),
    ),
    job.status === "running" && !job.waiting
      ? progressBar(job.progress, job.name)
      : statusBadge(job),
    h("time.soft", { title: new Date(job.created_at).toLocaleString() }, ago(job.created_at)),
    isUnfinished(job) &&
      iconButton("close", `Cancel ${job.name}`, stop, { "data-key": `cancel ${job.id}` }),
  );
}

function emptyState(filtered) {
  return filtered
    ? empty("search", "No job matches", "Try another status, or clear the tag.")
    : empty(
        "film",
        "No jobs yet",
        "Drop a film or paste its URL, and Tailslate finds where its credits begin.",
      );
}
