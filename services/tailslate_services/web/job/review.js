// The page for watching and correcting a result, and its keyboard shortcuts.

import { send } from "../api.js";
import { h } from "../dom.js";
import { bytes, count, sentence } from "../format.js";
import { notice } from "../widgets.js";
import { approval } from "./approval.js";
import { boundaries } from "./boundaries.js";
import { boxes } from "./boxes.js";
import { Draft } from "./draft.js";
import { finder } from "./finder.js";
import { inspector, jump } from "./inspector.js";
import { Player } from "./player.js";
import { saveBar } from "./saving.js";
import { timeline } from "./timeline.js";
import { transcript } from "./transcript.js";
import { canBeFinal, typeOf } from "./types.js";

// A pass is the cookie that lets the browser load the video and its frames. It lasts an hour.
const RENEW_PASS_MS = 10 * 60_000;

/** Drafts with unsaved changes, by job, so that visiting another page loses nothing. */
export const unsaved = new Map();
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

/** `filters` are those of the list. `onChange` gets the job when its review or summary changes. */
export async function review(job, signal, { at_s, filters, onChange }) {
  const draft = Object.assign(unsaved.get(job.id) ?? new Draft(job), { job });
  const renewPass = () => send("POST", `jobs/${job.id}/pass`, { signal });
  await Promise.all([renewPass(), draft.result ?? draft.load(signal)]);
  const renewal = setInterval(() => renewPass().catch(() => {}), RENEW_PASS_MS);
  signal.addEventListener("abort", () => clearInterval(renewal));

  const player = new Player(draft, signal);
  const watch = (render) => draft.addEventListener("change", render, { signal });
  const view = { draft, player, watch, signal };
  const { warnings, stats } = draft.result;
  const [queue, overlay] = [approval(view, filters, onChange), boxes(view)];
  const grid = h(
    "div.review",
    player.element,
    timeline(view),
    inspector(view),
    transcript(view),
    boundaries(view),
    finder(view),
  );
  const parts = [
    queue.element,
    warnings.map((warning) =>
      notice("warn", "The markers may be incomplete", h("p", sentence(warning))),
    ),
    grid,
    h(
      "p.soft.job-stats",
      `Decoded ${count(stats.frames_decoded, "frame")} and read ${bytes(stats.bytes_read)} · ${stats.backend} · job ${job.id}`,
    ),
    saveBar(view),
  ];
  watch(() => (draft.unsaved ? unsaved.set(job.id, draft) : unsaved.delete(job.id)));
  addEventListener("keydown", (event) => onKey(event, view, queue, overlay), { signal });

  const credits = draft.shown.find((marker) => canBeFinal(typeOf(marker)));
  draft.select(draft.selected ?? credits ?? draft.shown.find((marker) => typeOf(marker).skip));
  player.seek(at_s ?? draft.selected?.start_s ?? 0);
  return { parts, draft };
}

function onKey(event, { draft, player }, queue, overlay) {
  const { key, target } = event;
  if (
    draft.busy ||
    event.defaultPrevented ||
    event.altKey ||
    target.closest("input:not([type=checkbox]), textarea, select, dialog")
  )
    return;
  const frames = event.shiftKey ? Math.round(draft.time.rate) : 1;
  const editable = draft.selected && draft.selected.state !== "removed";
  const shortcuts = {
    " ": () => player.toggle(),
    k: () => player.toggle(),
    s: () => player.skip(),
    ArrowLeft: () => player.step(-frames),
    ArrowRight: () => player.step(frames),
    i: () => editable && jump(draft, "start_s", player.at_s),
    o: () => editable && jump(draft, "end_s", player.at_s),
    b: () => overlay.toggle(),
    // A key that is held down must not approve the titles that follow, unseen.
    a: () => event.repeat || queue.approve(),
    n: () => queue.next(),
    Delete: () => editable && draft.remove(),
  };
  const act =
    event.ctrlKey || event.metaKey
      ? key === "z" && (() => draft.undo())
      : shortcuts[key.length === 1 ? key.toLowerCase() : key];
  if (!act || (key === " " && target.closest("button, summary, input"))) return;
  event.preventDefault();
  act();
}
