// One job: its progress while it runs, and then its result.

import { events, get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { ago, clock, decimal } from "../format.js";
import { icon } from "../icons.js";
import { filtersIn, listAddress } from "../jobs/query.js";
import { cancel, isUnfinished, statusBadge } from "../jobs/status.js";
import { action, ask, iconButton, toast } from "../widgets.js";
import { exportMenu } from "./exports.js";
import { editNameAndTags } from "./naming.js";
import { progressCard } from "./progress.js";
import { review, unsaved } from "./review.js";
import { timeSpent } from "./tasks.js";
import { Timebase } from "./timebase.js";
import { setPipelines } from "./types.js";

/** The URL's query has the list's filters, and `at`: the second at which to open the player. */
export async function showJob(root, signal, id, address) {
  const [filters, at] = [filtersIn(address), new URLSearchParams(address).get("at")];
  let job = await get(`jobs/${id}`, signal);
  const [head, body] = [h("header.heading"), h("div.page")];
  const [named, tools, time] = [h("div.row.named"), h("div.row"), timeSpent(id, signal)];
  const showName = (current = job) => {
    job = current;
    document.title = `${job.name} · Tailslate`;
    fill(named, about(job, filters, showName));
  };
  fill(head, named, tools);
  fill(root, head, body);

  const segments = [];
  const show = () => {
    const button =
      isUnfinished(job) &&
      h("button", { onclick: action(() => cancel(job)), "data-key": "cancel" }, "Cancel job");
    showName();
    fill(tools, button, deleteButton(job, filters));
    fill(body, progressCard(job, segments), !isUnfinished(job) && time);
  };
  if (isUnfinished(job)) {
    show();
    for await (const batch of events(id, signal)) {
      segments.push(
        ...batch.filter((e) => e.type === "tailslate.segment.completed").map((e) => e.data),
      );
      job = batch.findLast((event) => event.data.status)?.data ?? job;
      show();
    }
    job = await get(`jobs/${id}`, signal);
  }
  if (job.status !== "succeeded") return show();

  const { pipelines, formats } = await get("pipelines", signal);
  setPipelines(pipelines);
  const at_s = /^\d+(\.\d+)?$/.test(at) ? Number(at) : null;
  const { parts, draft } = await review(job, signal, { at_s, filters, onChange: showName });
  showName();
  fill(tools, exportMenu(job, formats, draft), deleteButton(job, filters));
  fill(body, parts, time);
}

function about(job, filters, onEdited) {
  const { video } = job;
  const facts = video
    ? [
        clock(video.duration_s),
        `${video.width} × ${video.height}`,
        `${decimal(new Timebase(video).rate, 3)} fps`,
        video.codec,
        ...(video.rendition ? [`rendition ${video.rendition.name}`] : []),
      ]
    : [];
  const tags = Object.entries(job.tags).map(([key, value]) => h("span.tag", `${key}=${value}`));
  const edit = iconButton("pencil", "Edit name and tags", () => editNameAndTags(job, onEdited));
  return [
    h(
      "a.button.quiet.square",
      { href: listAddress(filters), "aria-label": "All jobs", "data-key": "back" },
      icon("back"),
    ),
    h(
      "div",
      h("div.row.wrap", h("h1", job.name), statusBadge(job), edit),
      h("p.facts", [...facts, `submitted ${ago(job.created_at)}`].join(" · "), tags),
    ),
  ];
}

function deleteButton(job, filters) {
  const remove = async () => {
    const warning = h(
      "p.soft",
      "Its result and upload go with it. The video's corrections and approval are kept.",
    );
    if (!(await ask("Delete this job?", warning, h("button.danger", "Delete")))) return;
    await send("DELETE", `jobs/${job.id}`);
    unsaved.delete(job.id);
    location.hash = listAddress(filters);
    toast("Job deleted");
  };
  return iconButton("trash", "Delete job", action(remove));
}
