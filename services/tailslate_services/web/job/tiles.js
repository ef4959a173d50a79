// Keeping markers of a type that tiles, such as shots, free of gaps and overlaps.
// Each function takes the markers of one such type, with the removed ones.

import { asRemoved, isShown, withFields } from "./corrections.js";
import { blankAttributes, inOrder } from "./markers.js";

/** Makes each tile end where the next one starts, and all of them cover `from_s` to `to_s`. */
export function tiled(markers, from_s, to_s) {
  const isCovered = markers.some((marker) => isShown(marker) && marker.start_s <= from_s);
  const all = isCovered ? markers : withCut(markers, from_s);
  const shown = inOrder(all.filter(isShown));
  const tiles = shown.flatMap((marker, index) => {
    const end_s = shown[index + 1]?.start_s ?? (to_s > marker.start_s ? to_s : marker.end_s);
    if (end_s <= marker.start_s) return asRemoved(marker);
    return [end_s === marker.end_s ? marker : withFields(marker, { end_s })];
  });
  return [...tiles, ...all.filter((marker) => !isShown(marker))];
}

/** Makes a tile start at this time: a removed one if it was there, or a new one. Tile it next. */
export function withCut(markers, start_s) {
  if (markers.some((marker) => isShown(marker) && marker.start_s === start_s)) return markers;
  const old = markers.find((marker) => marker.start_s === start_s);
  if (old) return markers.map((marker) => (marker === old ? withFields(old, {}) : marker));
  const { pipeline, type } = markers[0];
  const attributes = blankAttributes({ pipeline, type });
  const added = { id: Symbol(), pipeline, type, start_s, end_s: start_s, attributes };
  return [...markers, { ...added, state: "corrected", detected: null }];
}
