// One job: its progress while it runs, and then its result.

import { events, get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { ago, clock, decimal } from "../format.js";
import { icon } from "../icons.js";
import { cancel, isUnfinished, statusBadge } from "../jobs/status.js";
import { action, ask, iconButton, toast } from "../widgets.js";
import { exportMenu } from "./exports.js";
import { progressCard } from "./progress.js";
import { review, unsaved } from "./review.js";
import { Timebase } from "./timebase.js";
import { setPipelines } from "./types.js";

/** `at` is the second at which to open the player, as the URL gives it. */
export async function showJob(root, signal, id, at) {
  let job = await get(`jobs/${id}`, signal);
  const [head, body] = [h("header.heading"), h("div.page")];
  document.title = `${job.name} · Tailslate`;
  fill(root, head, body);

  const segments = [];
  const show = () => {
    const button =
      isUnfinished(job) &&
      h("button", { onclick: action(() => cancel(job)), "data-key": "cancel" }, "Cancel job");
    fill(head, about(job), h("div.row", button, deleteButton(job)));
    fill(body, progressCard(job, segments));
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
  const { parts, draft } = await review(job, signal, at && Number(at));
  fill(head, about(job), h("div.row", exportMenu(job, formats, draft), deleteButton(job)));
  fill(body, parts);
}

function about(job) {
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
  return h(
    "div.row.named",
    h(
      "a.button.quiet.square",
      { href: "#/jobs", "aria-label": "All jobs", "data-key": "back" },
      icon("back"),
    ),
    h(
      "div",
      h("div.row.wrap", h("h1", job.name), statusBadge(job)),
      h("p", [...facts, `submitted ${ago(job.created_at)}`].join(" · ")),
    ),
  );
}

function deleteButton(job) {
  const remove = async () => {
    const warning = h(
      "p.soft",
      "Its result and upload go with it. Corrections to the video are kept.",
    );
    if (!(await ask("Delete this job?", warning, h("button.danger", "Delete")))) return;
    await send("DELETE", `jobs/${job.id}`);
    unsaved.delete(job.id);
    location.hash = "#/jobs";
    toast("Job deleted");
  };
  return iconButton("trash", "Delete job", action(remove));
}
