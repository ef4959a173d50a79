// The bar that saves a draft, and that shows a conflict with someone else's corrections.

import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { action, iconButton, notice, toast } from "../widgets.js";
import { typeOf } from "./types.js";

const MAX_LISTED = 4;

export function saveBar({ draft, watch }) {
  const bar = h("section.save-bar", { "aria-label": "Unsaved changes", hidden: true });
  // Editing is blocked during a save or a reload, which would discard the edit.
  const blockingEdits = (work) =>
    action(async () => {
      const parts = bar.parentElement.querySelector(".review");
      parts.inert = draft.busy = true;
      await work().finally(() => (parts.inert = draft.busy = false));
    });
  const save = blockingEdits(async () => (await draft.save()) && toast("Corrections saved"));
  const discard = blockingEdits(() => draft.load());
  const buttons = [
    iconButton("undo", "Undo", () => draft.undo()),
    h("button", { onclick: discard }),
    h("button.primary", { onclick: save }),
  ];
  const [conflictBox, summary] = [h("div"), h("span.grow")];
  // Pressing a button may commit an edit. Rebuilding the buttons then would lose the click.
  fill(bar, conflictBox, h("div.row", summary, buttons));

  watch(() => {
    const { unsaved, theirs } = draft;
    bar.hidden = !unsaved && !theirs;
    fill(conflictBox, theirs && conflict(draft));
    summary.textContent = count(unsaved, "unsaved change");
    buttons[1].textContent = theirs ? "Keep only theirs" : "Discard";
    buttons[2].textContent = theirs ? "Add mine" : "Save";
  });
  return bar;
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
