import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { setPipelines } from "../job/types.js";
import { heading } from "../widgets.js";
import { jobList } from "./list.js";
import { submitForm } from "./submit.js";

export async function showJobs(root, signal, address) {
  const { pipelines } = await get("pipelines", signal);
  setPipelines(pipelines);
  const list = jobList(pipelines, address, signal);
  fill(
    root,
    heading("Jobs", "Analyse a video, then check and correct what was found."),
    h("div.jobs", submitForm(pipelines, signal), list.element),
  );
  await list.follow();
}
