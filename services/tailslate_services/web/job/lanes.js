// What the timeline draws. It draws only the visible range, since a film has thousands of markers.

import { h, svg } from "../dom.js";
import { clock } from "../format.js";
import { nameOf } from "./markers.js";
import { typeOf } from "./types.js";

const MAX_ROWS = 4;
const TICK_GAP_PX = 72;
const TICK_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];
const MIN_LABEL_PX = 56;

/** Packs markers into rows, so that few overlap. */
export function packed(markers) {
  const rows = [];
  for (const marker of markers) {
    const free = rows.find((row) => row.at(-1).end_s <= marker.start_s);
    if (free) free.push(marker);
    else if (rows.length < MAX_ROWS) rows.push([marker]);
    else rows.toSorted((a, b) => a.at(-1).end_s - b.at(-1).end_s)[0].push(marker);
  }
  return rows.length ? rows : [[]];
}

/** The elements for a row's markers that lie between `from_s` and `to_s`. */
export function blocks(row, selected, { from_s, to_s, pxPerS }) {
  let drawnToPx = -Infinity;
  return row.flatMap((marker, index) => {
    const [left, right] = [marker.start_s * pxPerS, marker.end_s * pxPerS];
    const hidden = marker.end_s < from_s || marker.start_s > to_s || right < drawnToPx + 2;
    if (hidden && marker !== selected && marker.state === "detected") return [];
    drawnToPx = Math.max(drawnToPx, right);
    const name = nameOf(marker);
    const { color, tiles } = typeOf(marker);
    const attributes = {
      title: name,
      "data-type": marker.type,
      "data-state": marker.state,
      "data-selected": marker === selected,
      "data-dark": isDark(color),
      style: { left: `${left}px`, width: `${right - left}px`, backgroundColor: color },
    };
    // In a crowded row the next marker lies over this one, and would cut its name short.
    const roomPx = Math.min(right, (row[index + 1]?.start_s ?? Infinity) * pxPerS) - left;
    const named = roomPx >= Math.min(MIN_LABEL_PX, 14 + 7 * name.length) && !tiles;
    const label = named && h("span", { style: { maxWidth: `${roomPx}px` } }, name);
    return Object.assign(h("div.block", attributes, label), { marker });
  });
}

/** Whether a `#rrggbb` colour needs light text on it. */
function isDark(color) {
  const [red, green, blue] = color.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
}

export function ticks({ from_s, to_s, pxPerS }) {
  const step = TICK_STEPS_S.find((each) => each * pxPerS >= TICK_GAP_PX) ?? TICK_STEPS_S.at(-1);
  const first = Math.floor(from_s / step);
  return Array.from({ length: Math.ceil(to_s / step) - first }, (_, index) => {
    const at_s = (first + index) * step;
    return h("span", { style: { left: `${at_s * pxPerS}px` } }, clock(at_s));
  });
}

export function curve(points, duration_s) {
  const line = points.map(([at_s, score]) => `${at_s},${1 - score}`).join(" ");
  return svg(
    "svg.curve",
    {
      viewBox: `0 -0.08 ${duration_s} 1.12`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "Score from 0 to 1",
    },
    svg("polygon", { points: `${points[0][0]},1 ${line} ${points.at(-1)[0]},1` }),
    svg("polyline", { points: line }),
  );
}
