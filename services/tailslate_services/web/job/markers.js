// What markers are called, how they look, and where skipping one leads.

import { h } from "../dom.js";
import { canBeFinal, declarationOf, declaredTypes, typeOf } from "./types.js";

// What is left of a marker that another replaces must be longer than this.
const SLIVER_S = 2;

/** The types that a person can add to a pipeline's lane: those it declares, and any it made. */
export function addableTypes(pipeline, markers) {
  const found = markers
    .filter((marker) => marker.pipeline === pipeline)
    .map((marker) => marker.type);
  const types = [...new Set([...declaredTypes(pipeline).map(({ name }) => name), ...found])];
  return types.length ? types : [pipeline];
}

/** The attributes of a marker that a person adds. */
export function blankAttributes(marker) {
  const type = declarationOf(marker);
  if (!type) return {};
  const blank = Object.fromEntries(type.identified_by.map((name) => [name, ""]));
  return canBeFinal(type) ? { ...blank, final: false } : blank;
}

/** Whether two sets of attributes agree in those that identify a marker of this type. */
export function sameIdentity({ identified_by }, one, other) {
  const value = (attributes, name) => JSON.stringify(attributes[name] ?? null);
  return identified_by.every((name) => value(one, name) === value(other, name));
}

/** The attributes that identify the marker, such as the line that was read. Often empty. */
export function words(marker) {
  const values = typeOf(marker).identified_by.map((name) => marker.attributes[name]);
  return values.filter(Boolean).join(": ");
}

export function nameOf(marker) {
  return words(marker) || typeOf(marker).title;
}

export function swatch(marker) {
  return h("i.swatch", { style: { background: typeOf(marker).color } });
}

export function inOrder(markers) {
  return markers.toSorted((a, b) => a.start_s - b.start_s || a.end_s - b.end_s);
}

/** Whether a marker keeps the credits before it from being `final`. */
export function preventsFinal(marker) {
  return typeOf(marker).closing || typeOf(marker).skip === "never";
}

function affectsSkipping(marker) {
  const { skip, closing, replaces } = typeOf(marker);
  return skip || closing || replaces?.length;
}

/** The markers, less the spans in which one type replaces another. This matches the exports. */
function withoutReplaced(markers) {
  const trim = (marker, winner) => {
    const overlaps = marker.start_s < winner.end_s && winner.start_s < marker.end_s;
    if (!overlaps || !typeOf(winner).replaces.includes(marker.type)) return [marker];
    const sides = [
      { ...marker, end_s: winner.start_s },
      { ...marker, start_s: winner.end_s },
    ];
    return sides.filter((side) => side.end_s - side.start_s > SLIVER_S);
  };
  return markers
    .filter((marker) => typeOf(marker).replaces?.length)
    .reduce((kept, winner) => inOrder(kept.flatMap((marker) => trim(marker, winner))), markers);
}

/**
 * What the skip button does at a time, or null if there is nothing to skip. It passes over the
 * marker `skipped` to `at_s`. `stop` is the marker that starts there and must be seen, if any.
 */
export function skipTarget(all, at_s, duration_s) {
  const markers = withoutReplaced(all.filter(affectsSkipping));
  const covers = (marker) => marker.start_s <= at_s && at_s < marker.end_s;
  const mustBeSeen = (marker) => typeOf(marker).skip === "never";
  const here = markers.filter(covers);
  const skipped = here.findLast((marker) => typeOf(marker).skip);
  if (!skipped || here.some(mustBeSeen)) return null;

  const later = markers.filter((marker) => marker.start_s > at_s);
  const isEnding = canBeFinal(typeOf(skipped));
  const next = isEnding && later.find(preventsFinal);
  const end_s = isEnding && skipped.attributes.final && !next ? duration_s : skipped.end_s;
  // From end credits, a skip also passes over the pause before a scene that follows them.
  const isReached = (marker) => marker.start_s < end_s || (marker === next && typeOf(next).closing);
  const stop = later.find((marker) => mustBeSeen(marker) && isReached(marker));
  return { skipped, stop, at_s: stop?.start_s ?? end_s };
}
