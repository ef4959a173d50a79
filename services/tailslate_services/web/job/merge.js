// A three-way merge of two people's changes to the same markers, field by field.

import { asRemoved, isShown, markOf, mostOverlapping, overlap, withFields } from "./corrections.js";
import { inOrder, sameIdentity } from "./markers.js";
import { tiled, withCut } from "./tiles.js";
import { typeOf } from "./types.js";

const equal = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const typeKey = ({ pipeline, type }) => JSON.stringify([pipeline, type]);

/** `theirs`, with the changes from `base` to `mine`. Mine win where both changed a field. */
export function merged(base, mine, theirs) {
  const groups = [base, mine, theirs].map((markers) => Map.groupBy(markers, typeKey));
  const keys = new Set(groups.flatMap((group) => [...group.keys()]));
  return [...keys].flatMap((key) => mergedType(...groups.map((group) => group.get(key) ?? [])));
}

function mergedType(base, mine, theirs) {
  const kind = typeOf(base[0] ?? mine[0] ?? theirs[0]);
  const [baseIds, myVersions] = [
    new Set(base.map((m) => m.id)),
    new Map(mine.map((m) => [m.id, m])),
  ];
  const { theirVersions, theirAdditions } = paired(base, theirs, kind);
  const myAdditions = mine.filter(({ id }) => !baseIds.has(id));
  const isRepeated = (their) => !kind.tiles && myAdditions.some((my) => isSame(my, their, kind));
  const markers = [
    ...base.flatMap((old) =>
      mergedMarker(old, myVersions.get(old.id), theirVersions.get(old), kind),
    ),
    ...theirAdditions.filter((their) => !(isShown(their) && isRepeated(their))),
    ...myAdditions,
  ];
  if (!kind.tiles) return markers;
  const [old, my, their] = [base, mine, theirs].map(extent);
  const span = my.map((at_s, index) => (at_s === old[index] ? their[index] : at_s));
  if (span.includes(undefined)) return markers;
  // A cut that both have stays, even if each removed the tile that the other has there.
  const [myCuts, cuts] = [starts(mine), starts(markers)];
  const lost = [...starts(theirs)].filter((at_s) => myCuts.has(at_s) && !cuts.has(at_s));
  return tiled(lost.reduce(withCut, markers), ...span);
}

/** The result is a list of one marker or none. `my` or `their` is missing if it was deleted. */
function mergedMarker(old, my, their, { tiles }) {
  const theirs = their ? [their] : [];
  if (!my || !isShown(my)) return isShown(old) ? theirs.flatMap(asRemoved) : theirs;
  if (!isShown(old)) return [my];
  // A tile's end is the next tile's start, and is merged there.
  const edges = tiles ? ["start_s"] : ["start_s", "end_s"];
  const times = changes(old, my, edges);
  const names = Object.keys({ ...old.attributes, ...my.attributes });
  // An attribute that I removed is undefined here, and so is left out of the JSON.
  const attributes = changes(old.attributes, my.attributes, names);
  if (!Object.keys({ ...times, ...attributes }).length) return theirs;
  if (!their || !isShown(their)) return [my];
  const both = withFields(their, { ...times, attributes: { ...their.attributes, ...attributes } });
  if (tiles || both.start_s < both.end_s) return [both];
  return [withFields(both, { start_s: my.start_s, end_s: my.end_s })];
}

function changes(before, after, names) {
  const differing = names.filter((name) => !equal(before[name], after[name]));
  return Object.fromEntries(differing.map((name) => [name, after[name]]));
}

/** Finds each base marker among theirs. Stored markers have no ids, so this goes by content. */
function paired(base, theirs, kind) {
  const key = (marker) => JSON.stringify(marker.detected ?? ["added", markOf(marker)]);
  const byKey = Map.groupBy(theirs, key);
  const theirVersions = new Map(base.map((old) => [old, byKey.get(key(old))?.shift()]));
  const rest = new Set([...byKey.values()].flat());
  // They changed a marker that someone had added, or corrected it in another analysis.
  for (const old of base.filter((marker) => !theirVersions.get(marker))) {
    const isAlike = (their) =>
      sameIdentity(kind, old.attributes, their.attributes) ||
      (old.start_s === their.start_s && old.end_s === their.end_s);
    const their = mostOverlapping(old, [...rest].filter(isAlike));
    theirVersions.set(old, their);
    rest.delete(their);
  }
  return { theirVersions, theirAdditions: [...rest] };
}

/** Whether two people added the same marker. */
function isSame(one, other, kind) {
  const longer_s = Math.max(one.end_s - one.start_s, other.end_s - other.start_s);
  return sameIdentity(kind, one.attributes, other.attributes) && overlap(one, other) > longer_s / 2;
}

function starts(tiles) {
  return new Set(tiles.filter(isShown).map(({ start_s }) => start_s));
}

function extent(tiles) {
  const shown = inOrder(tiles.filter(isShown));
  return [shown[0]?.start_s, shown.at(-1)?.end_s];
}
