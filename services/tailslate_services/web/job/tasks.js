// Where a job's time went: its tasks on a time axis, with a row for each worker.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { clock, count, decimal, percent, sentence } from "../format.js";
import { notice, table } from "../widgets.js";

const KINDS = { probe: "Probing", scan: "Scanning", plan: "Planning and concluding" };
const INCOMPLETE = "Attempts that did not finish";
const SLOWEST = 5;

/** Folded, and loaded each time that it is opened, since a long film has thousands of tasks. */
export function timeSpent(id, signal) {
  const body = h("div.stack.inset");
  async function ontoggle() {
    if (!card.open) return;
    fill(body, h("small", { role: "status" }, "Loading…"));
    try {
      const [job, tasks] = await Promise.all([get(`jobs/${id}`, signal), allTasks(id, signal)]);
      fill(body, report(job, tasks));
    } catch (error) {
      fill(body, notice("bad", "The tasks could not be loaded", h("p", error.message)));
    }
  }
  const card = h(
    "details.card.time-spent",
    { ontoggle },
    h("summary", "Where the time went"),
    body,
  );
  return card;
}

async function allTasks(id, signal) {
  const tasks = [];
  for (let next = "0"; next;) {
    const page = await get(`jobs/${id}/tasks?cursor=${next}`, signal);
    tasks.push(...page.tasks);
    next = page.next;
  }
  return tasks;
}

function report(job, tasks) {
  const since = (time) => (new Date(time) - new Date(job.created_at)) / 1000;
  const run = (task, { worker, started_at, finished_at, outcome, message }) => {
    const [from_s, to_s] = [since(started_at), since(finished_at)];
    return { task, worker, from_s, to_s, length_s: to_s - from_s, outcome, message };
  };
  const runs = tasks
    .flatMap((task) =>
      [...task.incomplete_attempts, task]
        .filter((each) => each.started_at && each.finished_at)
        .map((each) => run(task, each)),
    )
    .sort((a, b) => a.from_s - b.from_s);
  if (!runs.length) return h("p.soft", "No worker has finished a task of this job.");

  const total_s = runs.reduce((last, each) => Math.max(last, each.to_s), since(job.finished_at));
  const workers = Map.groupBy(runs, (each) => each.worker);
  const sum = (items, field) => items.reduce((all, each) => all + each[field], 0);
  const figures = {
    "From submission to the end": total_s,
    "Waiting, with no task running": total_s - covered(runs),
    "Workers' time": sum(runs, "length_s"),
    Reading: sum(tasks, "read_s"),
    Decoding: sum(tasks, "decode_s"),
    "Waiting for models": sum(tasks, "inference_wait_s"),
  };
  const kinds = Map.groupBy(runs, kindOf);
  return [
    h(
      "dl.spent",
      Object.entries(figures).map(([name, s]) => h("div", h("dt", name), h("dd", duration(s)))),
    ),
    h("small", "Reading, decoding and waiting for models overlap, and add up over the workers."),
    h(
      "div.gantt",
      {
        role: "img",
        "aria-label": `${count(tasks.length, "task")} on ${count(workers.size, "worker")}`,
      },
      [...workers].map(([worker, own]) => [
        h("span", { title: worker }, worker),
        h(
          "div",
          own.map((each) => bar(each, total_s)),
        ),
      ]),
      h("span"),
      h("small.axis", h("span", "0 s"), h("span", duration(total_s))),
    ),
    h(
      "ul.kinds",
      [...kinds].map(([kind, own]) => {
        const length_s = sum(own, "length_s");
        const share = percent(length_s / (figures["Workers' time"] || 1));
        const swatch = h("i.swatch", { "data-kind": kind });
        return h(
          "li",
          swatch,
          ` ${KINDS[kind] ?? (own[0].outcome ? INCOMPLETE : kind)} `,
          h("span.soft", `${duration(length_s)} · ${share}`),
        );
      }),
    ),
    table(
      ["Longest tasks", "Took", "Outcome"],
      runs
        .toSorted((a, b) => b.length_s - a.length_s)
        .slice(0, SLOWEST)
        .map((each) =>
          h(
            "tr",
            h("td", nameOf(each.task)),
            h("td.mono", duration(each.length_s)),
            h("td", outcomeOf(each)),
          ),
        ),
    ),
  ];
}

function kindOf({ task, outcome }) {
  return outcome ? "incomplete" : task.kind;
}

/** The seconds in which at least one of these runs, which are in order, was going on. */
function covered(runs) {
  let [sum_s, reached_s] = [0, 0];
  for (const { from_s, to_s } of runs) {
    sum_s += Math.max(0, to_s - Math.max(from_s, reached_s));
    reached_s = Math.max(reached_s, to_s);
  }
  return sum_s;
}

function bar(run, total_s) {
  return h("i", {
    title: `${nameOf(run.task)}: ${duration(run.length_s)}. ${outcomeOf(run)}`,
    "data-kind": kindOf(run),
    style: {
      left: `${(100 * run.from_s) / total_s}%`,
      width: `${(100 * run.length_s) / total_s}%`,
    },
  });
}

function nameOf({ kind, number, start_s, end_s, pipelines }) {
  if (!pipelines) return `${sentence(kind)} (task ${number})`;
  return `Scan of ${clock(start_s)} to ${clock(end_s)} for ${pipelines.join(", ")}`;
}

function outcomeOf({ outcome, message }) {
  return [sentence(outcome ?? "done"), message].filter(Boolean).join(": ");
}

function duration(seconds) {
  if (seconds >= 3600) return `${decimal(seconds / 3600)} h`;
  return seconds >= 120
    ? `${decimal(seconds / 60)} min`
    : `${decimal(Math.max(0, seconds), seconds < 1 ? 2 : 1)} s`;
}
