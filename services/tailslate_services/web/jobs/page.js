import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { heading } from "../widgets.js";
import { jobList } from "./list.js";
import { submitForm } from "./submit.js";

export async function showJobs(root, signal) {
  const { pipelines } = await get("pipelines", signal);
  const list = jobList(signal);
  fill(
    root,
    heading("Jobs", "Analyse a video, then check and correct what was found."),
    h("div.jobs", submitForm(pipelines, signal), list.element),
  );
  await list.follow();
}
