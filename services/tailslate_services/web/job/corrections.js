// Pure functions that convert between the API's corrections and the markers on screen.
//
// Beside a result's own fields, a marker here has an `id`, a `state` (detected, corrected or
// removed), and `detected`: its original times and attributes, or null if a person added it.

import { inOrder, sameIdentity } from "./markers.js";
import { typeOf } from "./types.js";

export function markersOf(result, corrections, pipelines) {
  const found = result.markers.filter((marker) => !marker.attributes.corrected);
  const made = corrections.filter(({ pipeline }) => pipelines.includes(pipeline));
  const markers = [
    ...found.map((marker) => ({ ...marker, state: "detected", detected: markOf(marker) })),
    ...made.map(({ pipeline, type, detected, corrected }) => {
      const state = corrected ? "corrected" : "removed";
      return { pipeline, type, ...(corrected ?? detected), state, detected };
    }),
  ];
  return inOrder(markers).map((marker, id) => ({ ...marker, id }));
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

/** Changes one marker's fields. If it then equals what was detected, it is no correction. */
export function changed(markers, id, fields) {
  return markers.map((marker) => {
    if (marker.id !== id) return marker;
    const next = { ...marker, ...fields };
    const same = JSON.stringify(markOf(next)) === JSON.stringify(next.detected);
    return { ...next, state: same ? "detected" : "corrected" };
  });
}

export function removed(markers, id) {
  return markers.flatMap((marker) => {
    if (marker.id !== id) return [marker];
    return marker.detected ? [{ ...marker, ...marker.detected, state: "removed" }] : [];
  });
}

export function without(corrections, others) {
  const known = new Set(others.map((each) => JSON.stringify(each)));
  return corrections.filter((each) => !known.has(JSON.stringify(each)));
}

/** How many markers differ between two lists of corrections. */
export function differences(before, after) {
  return new Set([...without(before, after), ...without(after, before)].map(markerKey)).size;
}

/** A three-way merge: the changes from `base` to `mine`, applied to `theirs`. Mine win. */
export function rebased(base, mine, theirs) {
  const added = without(mine, base);
  const kept = without(theirs, without(base, mine));
  return [...kept.filter((other) => !added.some((each) => conflict(each, other))), ...added];
}

function conflict(a, b) {
  const [one, other] = [a.corrected, b.corrected];
  if (markerKey(a) === markerKey(b)) return true;
  if (!one || !other || a.pipeline !== b.pipeline || a.type !== b.type) return false;
  // Two people may have added the same marker, or have corrected it in different analyses.
  const shared_s = Math.min(one.end_s, other.end_s) - Math.max(one.start_s, other.start_s);
  const longer_s = Math.max(one.end_s - one.start_s, other.end_s - other.start_s);
  return sameIdentity(typeOf(a), one.attributes, other.attributes) && shared_s > longer_s / 2;
}

function markerKey({ pipeline, type, detected, corrected }) {
  return JSON.stringify([pipeline, type, detected ?? corrected]);
}

function markOf({ start_s, end_s, attributes }) {
  return { start_s, end_s, attributes };
}
