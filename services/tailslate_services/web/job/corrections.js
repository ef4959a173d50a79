// Pure functions that convert between the API's corrections and the markers on screen.
//
// Beside a result's own fields, a marker here has an `id`, a `state` (detected, corrected or
// removed), and `detected`: its original times and attributes, or null if a person added it.

import { inOrder } from "./markers.js";
import { typeOf } from "./types.js";

/** `result` has the corrections applied, and `detections` are its markers without them. */
export function markersOf(result, detections, corrections) {
  const found = result.markers.filter((marker) => !marker.attributes.corrected);
  const made = corrections.map(({ pipeline, type, detected, corrected }) => {
    const state = corrected ? "corrected" : "removed";
    return { pipeline, type, ...(corrected ?? detected), state, detected };
  });
  const markers = [...withDetections(found, detections, made), ...withTileTimes(made, result)];
  return inOrder(markers).map((marker, id) => ({ ...marker, id }));
}

/** The API moves a tile to meet a corrected neighbour. Here that tile counts as corrected too. */
function withDetections(found, detections, made) {
  const key = (marker, { start_s, end_s } = marker) =>
    JSON.stringify([marker.pipeline, marker.type, start_s, end_s]);
  const unmoved = new Set(detections.map((marker) => key(marker)));
  const claimed = new Set([
    ...found.map((marker) => key(marker)),
    ...made.filter(({ detected }) => detected).map((marker) => key(marker, marker.detected)),
  ]);
  const unclaimed = new Set(detections.filter((marker) => !claimed.has(key(marker))));
  return found.map((marker) => {
    if (unmoved.has(key(marker))) return { ...marker, state: "detected", detected: markOf(marker) };
    const origin = mostOverlapping(marker, unclaimed);
    unclaimed.delete(origin);
    return { ...marker, state: "corrected", detected: origin ? markOf(origin) : null };
  });
}

/** The API also moves corrected tiles until they meet, and drops one if nothing is left of it. */
function withTileTimes(made, result) {
  const placed = new Set(result.markers.filter((marker) => marker.attributes.corrected));
  return inOrder(made).flatMap((marker) => {
    if (marker.state === "removed" || !typeOf(marker).tiles) return [marker];
    const tile = mostOverlapping(marker, placed);
    placed.delete(tile);
    return tile ? [{ ...marker, start_s: tile.start_s, end_s: tile.end_s }] : asRemoved(marker);
  });
}

/** The marker of the same type that shares the most time with this one, if any shares some. */
export function mostOverlapping(marker, others) {
  let [best, most_s] = [undefined, 0];
  for (const other of others) {
    const shared_s = overlap(marker, other);
    if (shared_s > most_s && sameType(marker, other)) [best, most_s] = [other, shared_s];
  }
  return best;
}

/** In seconds. Negative if the markers are apart. */
export function overlap(one, other) {
  return Math.min(one.end_s, other.end_s) - Math.max(one.start_s, other.start_s);
}

export function isShown(marker) {
  return marker.state !== "removed";
}

export function sameType(one, other) {
  return one.pipeline === other.pipeline && one.type === other.type;
}

export function correctionsOf(markers) {
  return markers
    .filter((marker) => marker.state !== "detected")
    .map((marker) => ({
      pipeline: marker.pipeline,
      type: marker.type,
      detected: marker.detected,
      corrected: marker.state === "removed" ? null : markOf(marker),
    }));
}

/** The marker with these fields. If it then equals what was detected, it is no correction. */
export function withFields(marker, fields) {
  const next = { ...marker, ...fields };
  const same = JSON.stringify(markOf(next)) === JSON.stringify(next.detected);
  return { ...next, state: same ? "detected" : "corrected" };
}

/** What stays in the list when a marker is removed: nothing, if a person had added it. */
export function asRemoved(marker) {
  return marker.detected ? [{ ...marker, ...marker.detected, state: "removed" }] : [];
}

export function changed(markers, id, fields) {
  return markers.map((marker) => (marker.id === id ? withFields(marker, fields) : marker));
}

export function removed(markers, id) {
  return markers.flatMap((marker) => (marker.id === id ? asRemoved(marker) : [marker]));
}

export function without(corrections, others) {
  const known = new Set(others.map((each) => JSON.stringify(each)));
  return corrections.filter((each) => !known.has(JSON.stringify(each)));
}

/** How many markers differ between two lists of corrections. */
export function differences(before, after) {
  return new Set([...without(before, after), ...without(after, before)].map(markerKey)).size;
}

function markerKey({ pipeline, type, detected, corrected }) {
  return JSON.stringify([pipeline, type, detected ?? corrected]);
}

export function markOf({ start_s, end_s, attributes }) {
  return { start_s, end_s, attributes };
}
