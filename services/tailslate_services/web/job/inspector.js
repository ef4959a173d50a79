// The selected marker: its boundaries with their frames, and the controls that correct them.

import { fill, h } from "../dom.js";
import { decimal, percent, title } from "../format.js";
import { badge, empty, iconButton, toast } from "../widgets.js";
import { preventsFinal, swatch } from "./markers.js";
import { framePair } from "./still.js";
import { canBeFinal, typeOf } from "./types.js";

export function inspector(view) {
  const { draft, watch } = view;
  const edges = [edgeEditor(view, "start_s", "Start"), edgeEditor(view, "end_s", "End")];
  const [head, extras] = [h("header.card-head"), h("div.stack")];
  const body = h(
    "fieldset.stack.inset",
    edges.map((edge) => edge.element),
    extras,
  );
  const emptyState = empty(
    "pin",
    "No marker is selected",
    "Choose one on the timeline to check or correct it, or add one at the playhead.",
  );

  watch(() => {
    const marker = draft.selected;
    head.hidden = body.hidden = !marker;
    emptyState.hidden = Boolean(marker);
    if (!marker) return;
    const { state, detected } = marker;
    body.disabled = state === "removed";
    fill(
      head,
      h("h2", swatch(marker), typeOf(marker).title, stateBadge(marker)),
      h(
        "div.row.tight",
        detected &&
          state !== "detected" &&
          iconButton("undo", "Restore what was detected", () => draft.revert(), {
            "data-key": "remove-or-restore",
          }),
        state !== "removed" &&
          iconButton("trash", "Remove marker", () => draft.remove(), {
            "data-key": "remove-or-restore",
          }),
      ),
    );
    for (const edge of edges) edge.show(marker);
    fill(
      extras,
      identityFields(draft, marker),
      canBeFinal(typeOf(marker)) && finalBox(draft, marker),
    );
  });
  return h("section.card.inspector", { "aria-label": "Selected marker" }, head, body, emptyState);
}

export function stateBadge({ state, detected, confidence }) {
  if (state === "removed") return badge("Removed", "bad");
  if (state === "corrected") return badge(detected ? "Corrected" : "Added", "busy");
  return confidence == null
    ? null
    : h("span.soft.confidence", { title: "Confidence" }, percent(confidence));
}

function edgeEditor({ draft, player }, edge, name) {
  const { time } = draft;
  const [pair, shift] = [framePair(draft), h("small.grow")];
  const step = (frames, from_s = draft.selected[edge]) => {
    draft.move(edge, time.step(from_s, frames));
    player.seek(draft.selected[edge]);
  };
  const moveTo = (at_s) => jump(draft, edge, at_s) && player.seek(draft.selected[edge]);
  const onchange = () => {
    if (input.value === time.timecode(draft.selected[edge])) return;
    moveTo(time.parse(input.value));
    input.value = time.timecode(draft.selected[edge]);
  };
  const onkeydown = (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    if (input.value === time.timecode(draft.selected[edge])) return step(direction);
    // Step from what was typed. If that cannot be used, it stays in the field to be put right.
    const typed_s = time.parse(input.value);
    const error = refusal(draft, edge, typed_s);
    if (error) toast(error, "bad");
    else step(direction, typed_s);
  };
  const input = h("input.mono", {
    "aria-label": `${name} time`,
    spellcheck: "false",
    onchange,
    onkeydown,
  });
  const controls = h(
    "div.row.tight",
    h("span.edge-name", name),
    shift,
    iconButton("back", `${name} one frame earlier`, () => step(-1)),
    input,
    iconButton("forward", `${name} one frame later`, () => step(1)),
    iconButton("pin", `${name} at the playhead`, () => moveTo(player.at_s)),
  );
  return {
    element: h("div.edge", controls, pair.element),
    show(marker) {
      const moved_s = marker[edge] - (marker.detected ?? marker)[edge];
      input.value = time.timecode(marker[edge]);
      shift.textContent = moved_s
        ? `${moved_s > 0 ? "+" : "−"}${decimal(Math.abs(moved_s), 2)} s`
        : "";
      pair.show(marker[edge]);
    },
  };
}

/** Moves an edge of the selected marker to a time, or says why not. Returns whether it did. */
export function jump(draft, edge, at_s) {
  const error = refusal(draft, edge, at_s);
  if (error) toast(error, "bad");
  else draft.move(edge, at_s);
  return !error;
}

/** A drag or a step stops at a limit. A jump past one would leave a marker of a single frame. */
function refusal(draft, edge, at_s) {
  const { time, selected } = draft;
  if (at_s === null)
    return "Type a timecode such as 00:08:10:12, a time such as 8:10.5, or seconds.";
  if (at_s > time.duration_s + time.frame_s)
    return `The video ends at ${time.timecode(time.duration_s)}.`;
  const [earliest, latest] = draft.range(edge);
  const [early, late] = [time.snap(at_s) < earliest, time.snap(at_s) > latest];
  if (!early && !late) return null;
  if (edge === "start_s" ? late : early) {
    const other = edge === "start_s" ? "end" : "start";
    return `A marker must start before it ends. Move its ${other} first.`;
  }
  const neighbour = `${early ? "previous" : "next"} ${typeOf(selected).title.toLowerCase()}`;
  return `That would cover all of the ${neighbour}. Remove that one first.`;
}

function finalBox(draft, marker) {
  const followed = draft.shown.some((m) => preventsFinal(m) && m.end_s > marker.end_s);
  const box = h("input", {
    type: "checkbox",
    checked: marker.attributes.final === true && !followed,
    disabled: followed,
    onchange: (event) => draft.setAttribute("final", event.target.checked),
    "data-key": "final",
  });
  const hint = followed
    ? "More follows these credits, so a skip stops there."
    : "Players may skip to the very end.";
  return h("label.check", box, h("span", "No story follows", h("small", hint)));
}

function identityFields(draft, marker) {
  const { identified_by } = typeOf(marker);
  return identified_by
    .filter((name) => typeof marker.attributes[name] === "string")
    .map((name) => {
      const onchange = (event) => draft.setAttribute(name, event.target.value);
      return h(
        "label.field",
        h("span", title(name)),
        h("input", { value: marker.attributes[name], onchange, "data-key": name }),
      );
    });
}
