// The bar that saves a draft, and that shows a conflict with someone else's corrections.

import { persist } from "../api.js";
import { fill, focusFirst, h } from "../dom.js";
import { count } from "../format.js";
import { action, iconButton, notice, toast } from "../widgets.js";
import { correctionsOf, differences } from "./corrections.js";
import { typeOf } from "./types.js";

const MAX_LISTED = 4;

/** The drafts whose last save had no answer, each with the error. It may have been stored or not. */
const inDoubt = new WeakMap();
/** Each draft's last save or reload, which may outlast the page that began it. */
const lastWork = new WeakMap();

/**
 * Saves a draft, and resolves to false if it met a conflict. A save that gets no answer is repeated
 * until it gets one. `If-Match` makes that safe: if the first was stored, the second conflicts.
 */
export async function saveSurely(draft, signal) {
  const isStored = () =>
    !differences(correctionsOf(draft.theirs.markers), correctionsOf(draft.markers));
  const attempt = async () => {
    if (await draft.save()) return true;
    if (!isStored()) return false;
    await draft.load();
    return true;
  };
  const onError = (error) => {
    inDoubt.set(draft, error);
    draft.select(draft.selected);
  };
  try {
    return await persist(attempt, signal, onError);
  } finally {
    // If the page was left, the doubt stands until it is shown again.
    if (!signal.aborted) inDoubt.delete(draft);
    draft.select(draft.selected);
  }
}

export function saveBar({ draft, player, watch, signal }) {
  const bar = h("section.save-bar", { "aria-label": "Unsaved changes", hidden: true });
  // The control that was last used for editing. The focus returns to it when the bar goes.
  let editing = null;
  const noteFocus = ({ target }) => (editing = target.closest(".review") ? target : editing);
  addEventListener("focusin", noteFocus, { signal });
  const restoreFocus = () => {
    const { activeElement } = document;
    if (activeElement !== document.body && !(bar.hidden && bar.contains(activeElement))) return;
    const key = editing?.dataset.key;
    const twin = key && document.querySelector(`.review [data-key="${CSS.escape(key)}"]`);
    focusFirst(editing, twin, player.element);
  };
  // Editing is blocked during a save or a reload, which would discard the edit.
  const blockingEdits = async (work) => {
    const parts = player.element.closest(".review");
    if (parts.inert) return;
    parts.inert = true;
    await lastWork.get(draft)?.catch(() => {});
    draft.busy = true;
    lastWork.set(
      draft,
      work().finally(() => (parts.inert = draft.busy = false)),
    );
    await lastWork.get(draft);
    restoreFocus();
  };
  const save = async () => (await saveSurely(draft, signal)) && toast("Corrections saved");
  const undo = () => {
    if (!draft.busy) draft.undo();
    restoreFocus();
  };
  const buttons = [
    iconButton("undo", "Undo", undo),
    h("button", { onclick: action(() => blockingEdits(() => draft.load())) }),
    h("button.primary", { onclick: action(() => blockingEdits(save)) }),
  ];
  const [troubleBox, summary] = [h("div"), h("span.grow")];
  // Pressing a button may commit an edit. Rebuilding the buttons then would lose the click.
  fill(bar, troubleBox, h("div.row", summary, buttons));

  let shownDoubt;
  watch(() => {
    const [{ unsaved, theirs }, doubt] = [draft, inDoubt.get(draft)?.message];
    bar.hidden = !unsaved && !theirs;
    if (!doubt) fill(troubleBox, theirs && conflict(draft));
    else if (doubt !== shownDoubt) fill(troubleBox, unconfirmed(doubt));
    shownDoubt = doubt;
    summary.textContent = count(unsaved, doubt ? "unconfirmed change" : "unsaved change");
    buttons[0].hidden = buttons[1].hidden = Boolean(doubt);
    buttons[1].textContent = theirs ? "Keep only theirs" : "Discard";
    buttons[2].textContent = doubt ? "Saving…" : theirs ? "Add mine" : "Save";
  });
  // A save that was left in doubt is taken up again, once the page is in the document.
  if (inDoubt.has(draft)) setTimeout(() => buttons[2].click());
  return bar;
}

function unconfirmed(why) {
  const text = `${why} Your changes are kept, and are sent again until it answers.`;
  return notice("bad", "The save is not confirmed", h("p", text));
}

function conflict({ theirChanges, time }) {
  const line = ({ pipeline, type, corrected }) => {
    const span =
      corrected && `${time.timecode(corrected.start_s)} to ${time.timecode(corrected.end_s)}`;
    return h("li", `${typeOf({ pipeline, type }).title}: ${span || "removed"}`);
  };
  return notice(
    "warn",
    "Someone else has saved corrections meanwhile",
    h(
      "ul",
      theirChanges.slice(0, MAX_LISTED).map(line),
      theirChanges.length > MAX_LISTED && h("li", `and ${theirChanges.length - MAX_LISTED} more`),
    ),
    h("p", "Yours are not saved yet. If you add them, they win where you both changed a value."),
  );
}
