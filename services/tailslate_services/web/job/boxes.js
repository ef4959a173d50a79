// The boxes of the markers at the playhead, drawn over the picture.

import { fill, h } from "../dom.js";
import { nameOf } from "./markers.js";
import { typeOf } from "./types.js";

const EDGES = ["left", "top", "right", "bottom"];
// More than a page of credits has lines. Boxes beyond that would only hide the picture.
const MAX_BOXES = 80;

/** Adds the boxes to the player's screen. Returns the control that shows and hides them. */
export function boxes({ draft, player, watch }) {
  const { width, height } = draft.job.video;
  const layer = h("div.boxes", { "aria-hidden": true });
  layer.style.setProperty("--aspect", width / height);
  const toggle = h("input", { type: "checkbox", checked: true, onchange: draw });
  const control = h("label.check.show-boxes", toggle, "Boxes");
  let boxed = [];

  function draw() {
    // The middle of the frame, since times are rounded to the millisecond.
    const at_s = player.at_s + draft.time.frame_s / 2;
    const here = toggle.checked ? boxed.filter((m) => m.start_s <= at_s && at_s < m.end_s) : [];
    const { selected } = draft;
    const first = here.toSorted((a, b) => (b === selected) - (a === selected)).slice(0, MAX_BOXES);
    fill(
      layer,
      first.map((marker) => outline(marker, boxAt(marker, player.at_s), marker === selected)),
    );
  }

  watch(() => {
    boxed = draft.shown.filter((marker) => isBox(marker.attributes.box));
    control.hidden = !boxed.length;
    draw();
  });
  player.addEventListener("time", () => boxed.length && draw());
  player.skipButton.before(h("div.overlay", layer), control);
  return { toggle: () => toggle.click() };
}

function isBox(box) {
  return EDGES.every((edge) => Number.isFinite(box?.[edge]));
}

/** A marker with a `path` moves evenly from each of its points to the next. */
function boxAt({ attributes: { box, path } }, at_s) {
  const points = Array.isArray(path) ? path.filter((point) => isBox(point?.box)) : [];
  const index = points.findLastIndex((point) => point.at_s <= at_s);
  const [from, to] = [points[Math.max(0, index)], points[index + 1]];
  if (!from || !to || from === to) return from?.box ?? box;
  const share = (at_s - from.at_s) / (to.at_s - from.at_s);
  return Object.fromEntries(EDGES.map((e) => [e, from.box[e] + share * (to.box[e] - from.box[e])]));
}

function outline(marker, { left, top, right, bottom }, isSelected) {
  const style = {
    left: `${100 * left}%`,
    top: `${100 * top}%`,
    width: `${100 * (right - left)}%`,
    height: `${100 * (bottom - top)}%`,
    borderColor: typeOf(marker).color,
  };
  const attributes = { style, "data-selected": isSelected, "data-low": top < 0.1 };
  return h("div", attributes, isSelected && h("span", nameOf(marker)));
}
