// The jobs with their results in brief, their filters and their pages.

import { get, poll } from "../api.js";
import { fill, h } from "../dom.js";
import { saveAs } from "../download.js";
import { ago, clock, count, sentence } from "../format.js";
import { icon } from "../icons.js";
import { swatch } from "../job/markers.js";
import { canBeFinal, declarationOf, declaredTypes, typeOf } from "../job/types.js";
import { action, empty, iconButton, notice, toast } from "../widgets.js";
import { filterForm } from "./filters.js";
import { filtersIn, jobAddress, listAddress, withValues } from "./query.js";
import { cancel, confidenceOf, isUnfinished, progressBar, statusBadge } from "./status.js";
import { thumbnails } from "./thumbnails.js";

const PAGE_SIZE = 15;
const REFRESH_MS = 1500;

export function jobList(pipelines, address, signal) {
  let [filters, cursors, shown] = [filtersIn(address), history.state?.cursors ?? [], ""];
  const [trouble, body] = [h("div"), h("div")];
  const [form, pictures] = [
    filterForm(pipelines, (wanted) => turnTo([], wanted)),
    thumbnails(signal),
  ];
  const query = () => String(withValues(filters, { limit: PAGE_SIZE, cursor: cursors.at(-1) }));

  async function refresh() {
    const asked = query();
    const { jobs, next } = await get(`jobs?${asked}`, signal);
    if (asked !== query()) return;
    // Rows are replaced only when they differ, as replacing one interrupts a click or selection.
    const state = JSON.stringify([asked, jobs, next, jobs.map((job) => ago(job.created_at))]);
    if (state !== shown) {
      shown = state;
      const rows = jobs.map((job) => row(job, filters, pictures.of(job), refresh));
      fill(body, jobs.length ? h("ul.job-list", rows) : emptyState(), footer(jobs, next));
    }
    pictures.load(jobs);
  }

  function showTrouble(error) {
    if (signal.aborted) return;
    const refused = error?.status === 422;
    if (refused) {
      shown = "";
      fill(body, empty("alert", "These filters cannot be used", error.message, clearButton()));
    }
    const problem = error && !refused && h("p", error.message);
    fill(trouble, problem && notice("bad", "This list may be out of date", problem));
  }

  /** The URL is replaced and not added to, so that Back does not undo a search letter by letter. */
  function turnTo(wantedCursors, wantedFilters = filters) {
    [cursors, filters] = [wantedCursors, wantedFilters];
    history.replaceState({ cursors }, "", listAddress(filters));
    form.show(filters);
    refresh().catch(showTrouble);
  }

  function clearButton() {
    const onclick = () => turnTo([], new URLSearchParams());
    return h("button", { onclick, "data-key": "clear" }, "Show all jobs");
  }

  function emptyState() {
    const others = withValues(filters, { review: null, order: null });
    if (filters.get("review") === "pending" && !others.size && !cursors.length)
      return empty(
        "check",
        "Nothing is left to review",
        "Each new result waits here until it is approved.",
      );
    return filters.size || cursors.length
      ? empty("search", "No job matches", "Try fewer filters.", clearButton())
      : empty(
          "film",
          "No jobs yet",
          "Drop a film or paste its URL, and Tailslate finds where its credits begin.",
        );
  }

  function footer(jobs, next) {
    const truth = filters.get("review") === "approved" && jobs.length > 0 && truthButton(filters);
    const pager = (next || cursors.length > 0) && [
      h("span.soft", `Page ${cursors.length + 1}`),
      iconButton("back", "Previous page", () => turnTo(cursors.slice(0, -1)), {
        disabled: !cursors.length,
      }),
      iconButton("forward", "Next page", () => turnTo([...cursors, next]), { disabled: !next }),
    ];
    return (truth || pager) && h("footer.row.pager", truth, pager);
  }

  form.show(filters);
  const selector = filters.size ? "section.card.filtered" : "section.card";
  return {
    element: h(selector, { "aria-label": "Jobs" }, form.element, trouble, body),
    follow: () => poll(refresh, REFRESH_MS, signal, showTrouble),
  };
}

function row(job, filters, thumbnail, refresh) {
  const facts = [job.video && clock(job.video.duration_s), job.pipelines.join(", ")];
  const tags = Object.entries(job.tags).map(([key, value]) => h("span.tag", `${key}=${value}`));
  const stop = action(() => cancel(job).then(refresh));
  const why =
    job.error?.message ?? job.waiting?.reason ?? job.summary?.warnings.map(sentence).join(". ");
  return h(
    "li",
    thumbnail,
    h(
      "div.about",
      h("a", { href: jobAddress(job.id, filters), "data-key": job.id }, job.name),
      starts(job),
      h("p.soft.facts", facts.filter(Boolean).join(" · "), tags),
      Boolean(why) && h("p.why", { "data-tone": job.error ? "bad" : "warn" }, why),
    ),
    h(
      "div.state",
      job.status === "running" && !job.waiting
        ? progressBar(job.progress, job.name)
        : statusBadge(job),
      confidenceOf(job),
    ),
    h("time.soft", { title: new Date(job.created_at).toLocaleString() }, ago(job.created_at)),
    isUnfinished(job) &&
      iconButton("close", `Cancel ${job.name}`, stop, { "data-key": `cancel ${job.id}` }),
  );
}

/** Where the credits, the intro and their like begin. */
function starts({ summary, pipelines }) {
  if (!summary) return null;
  const markerOf = (type) => {
    const marker = pipelines.map((pipeline) => ({ pipeline, type })).find(declarationOf);
    return marker ?? { type };
  };
  const found = Object.entries(summary.starts_s).map(([type, at_s]) => {
    const marker = markerOf(type);
    return h("span", swatch(marker), ` ${typeOf(marker).title} `, h("span.mono", clock(at_s)));
  });
  const missed = pipelines
    .flatMap(declaredTypes)
    .filter((type) => canBeFinal(type) && !(type.name in summary.starts_s))
    .map((type) => h("span.soft", `No ${type.title.toLowerCase()}`));
  return found.length + missed.length > 0 && h("p.facts.starts", found, missed);
}

function truthButton(filters) {
  const onclick = action(async () => {
    const query = withValues(filters, { review: null, order: null });
    const titles = await get(`truth?${query}`);
    if (!titles.length) return toast("None of these jobs looked for credits.", "warn");
    saveAs(JSON.stringify(titles, null, 2), "truth.json");
    toast(`${count(titles.length, "title")} exported. Next, run “tailslate score truth.json”.`);
  });
  return h(
    "button.truth",
    { onclick, "data-key": "truth" },
    icon("download"),
    "Export as truth file",
  );
}
