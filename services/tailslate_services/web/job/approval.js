// Approving a result, and moving on through the queue that the list's filters make.

import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { jobAddress, listAddress, withValues } from "../jobs/query.js";
import { confidenceOf } from "../jobs/status.js";
import { action, toast } from "../widgets.js";
import { saveSurely } from "./saving.js";

// Several, since colleagues may approve some meanwhile, and so does approving the same video.
const UPCOMING = 10;

/** `onChange` gets the job when its review changes and the page stays. */
export function approval({ draft, watch, signal }, filters, onChange) {
  const { id } = draft.job;
  const queue = withValues(filters, { review: "pending", status: null });
  const pending = async (limit, cursor) =>
    (await get(`jobs?${withValues(queue, { limit, cursor })}`, signal)).jobs.map((job) => job.id);
  // Asked now, because a correction changes this job's confidence, and so its place in the queue.
  const upcoming = pending(UPCOMING, id).catch(() => []);

  async function following() {
    for (const other of await upcoming) {
      const job = await get(`jobs/${other}`, signal).catch((error) => {
        if (error.status !== 404) throw error;
      });
      if (job?.review === "pending") return other;
    }
    return (await pending(2)).find((other) => other !== id);
  }

  const setReview = async (review) =>
    (await send("PATCH", `jobs/${id}`, { json: { review } })).json();

  /** Resolves to whether the markers on screen are the stored ones, which approval is of. */
  async function settle() {
    if (draft.theirs) return false;
    if (await draft.hasNewResult()) {
      if (!draft.unsaved) await draft.load();
      const advice = draft.unsaved ? "Save or discard yours, then" : "These are the new ones;";
      toast(`The markers have changed meanwhile. ${advice} check them and approve.`, "warn");
      return false;
    }
    return !draft.unsaved || ((await saveSurely(draft, signal)) && settle());
  }

  async function approve() {
    // An edit during the save would be lost.
    const grid = document.querySelector(".review");
    grid.inert = draft.busy = true;
    if (!(await settle().finally(() => (grid.inert = draft.busy = false)))) return;
    show(await setReview("approved"));
    const next = await following();
    if (signal.aborted) return;
    toast(`Approved ${job.name}${next ? "" : ". That was the last one."}`);
    location.hash = next ? jobAddress(next, filters) : listAddress(filters);
  }

  async function moveOn() {
    const next = await following();
    if (!next) return toast("No other job in this list is waiting for review.", "warn");
    if (!signal.aborted) location.hash = jobAddress(next, filters);
  }

  const button = (selector, shortcut, work, ...label) =>
    h(selector, { onclick: action(work), "aria-keyshortcuts": shortcut }, label, hint(shortcut));
  const buttons = {
    approve: button("button.primary", "a", approve, icon("check"), "Approve and next"),
    next: button("button", "n", moveOn, "Next"),
    withdraw: button("button", null, withdraw, "Withdraw approval"),
  };
  const state = h("div.row.wrap.grow");

  async function withdraw() {
    show(await setReview("pending"));
    buttons.next.focus();
  }

  let { job } = draft;
  function show(current) {
    onChange((job = current));
    render();
  }
  function render() {
    const approved = job.review === "approved";
    fill(state, h("strong", approved ? "Approved" : "To review"), confidenceOf(job));
    state.dataset.review = job.review;
    buttons.approve.hidden = approved && !draft.unsaved;
    buttons.withdraw.hidden = !buttons.approve.hidden;
  }

  // A save changes the confidence, and a reload may bring a revision that ended the approval.
  let loaded = draft.result;
  watch(() => {
    render();
    if (loaded === (loaded = draft.result)) return;
    const before = job;
    get(`jobs/${id}`, signal).then(
      (current) => job === before && show(current),
      () => {},
    );
  });
  return {
    element: h(
      "section.row.approval",
      { "aria-label": "Review" },
      state,
      buttons.withdraw,
      buttons.next,
      buttons.approve,
    ),
    approve: () => buttons.approve.click(),
    next: () => buttons.next.click(),
  };
}

function hint(shortcut) {
  return shortcut && h("kbd", { "aria-hidden": true }, shortcut.toUpperCase());
}
