// A result with its unsaved corrections. It fires `change` when its markers or selection change.

import { get, send } from "../api.js";
import {
  asRemoved,
  changed,
  correctionsOf,
  differences,
  isShown,
  markersOf,
  removed,
  sameType,
  withFields,
  without,
} from "./corrections.js";
import { blankAttributes, inOrder, words } from "./markers.js";
import { merged } from "./merge.js";
import { tiled, withCut } from "./tiles.js";
import { Timebase } from "./timebase.js";
import { typeOf } from "./types.js";

const NEW_MARKER_S = 5;

export class Draft extends EventTarget {
  markers = [];
  /** After a conflict, what someone else saved, as `#read` gives it. */
  theirs = null;
  /** True while saving or reloading. No edits are allowed then. */
  busy = false;
  #loaded = null;
  #history = [];
  #selectedId = null;

  constructor(job) {
    super();
    this.job = job;
    this.time = new Timebase(job.video);
  }

  get shown() {
    return this.markers.filter(isShown);
  }

  get selected() {
    return this.markers.find((marker) => marker.id === this.#selectedId);
  }

  get unsaved() {
    return differences(correctionsOf(this.#loaded.markers), correctionsOf(this.markers));
  }

  get theirChanges() {
    return without(this.theirs.corrections, this.#loaded.corrections);
  }

  get result() {
    return this.#loaded?.result;
  }

  async load(signal) {
    const loaded = await this.#read(signal);
    const [wasSelected, { markers }] = [this.selected, loaded];
    [this.#loaded, this.theirs, this.#history] = [loaded, null, []];
    const peers = markers.filter((marker) => wasSelected && sameType(marker, wasSelected));
    const distance = (m) =>
      Math.abs(m.start_s - wasSelected.start_s) + Math.abs(m.end_s - wasSelected.end_s);
    this.#selectedId = peers.sort((a, b) => distance(a) - distance(b))[0]?.id;
    this.#show(markers);
  }

  /** Saves over what was loaded or, after a conflict has been shown, over `theirs`. */
  async save() {
    const [{ job, theirs }, onto] = [this, this.theirs ?? this.#loaded];
    const markers = theirs
      ? merged(this.#loaded.markers, this.markers, theirs.markers)
      : this.markers;
    const corrections = [
      ...onto.corrections.filter(({ pipeline }) => !job.pipelines.includes(pipeline)),
      ...correctionsOf(markers),
    ];
    try {
      await send("PUT", `jobs/${job.id}/corrections`, {
        json: { corrections },
        headers: { "If-Match": `"${onto.revision}"` },
      });
    } catch (error) {
      if (error.status !== 412) throw error;
      this.theirs = await this.#read();
      this.#show(this.markers);
      return false;
    }
    await this.load();
    return true;
  }

  select(marker) {
    this.#selectedId = marker?.id;
    this.#show(this.markers);
  }

  /** Whether the stored markers are no longer those that were loaded. */
  async hasNewResult() {
    const { markers } = await get(`jobs/${this.job.id}/result`);
    return JSON.stringify(markers) !== JSON.stringify(this.result.markers);
  }

  /** The earliest and the latest time that an edge of the selected marker can be moved to. */
  range(edge, markers = this.markers) {
    const marker = markers.find(({ id }) => id === this.#selectedId);
    const neighbour = this.#neighbour(markers, marker, edge);
    const [left, right] = edge === "start_s" ? [neighbour, marker] : [marker, neighbour];
    return [
      left ? this.time.step(left.start_s, 1) : 0,
      right ? this.time.step(right.end_s, -1) : this.time.duration_s,
    ];
  }

  /** `edge` is start_s or end_s. With `continues`, a move shares the last one's undo step. */
  move(edge, at_s, continues = false) {
    const [before, { time }] = [continues ? this.#history.pop() : this.markers, this];
    const marker = before.find(({ id }) => id === this.#selectedId);
    const neighbour = this.#neighbour(before, marker, edge);
    const [earliest, latest] = this.range(edge, before);
    // A detected time may lie between frames. Coming back to it must leave no correction.
    const found_s = marker.detected?.[edge] ?? marker[edge];
    const snapped = time.snap(at_s) === time.snap(found_s) ? found_s : time.snap(at_s);
    const to = earliest > latest ? marker[edge] : Math.min(latest, Math.max(earliest, snapped));
    let markers = changed(before, marker.id, { [edge]: to });
    if (neighbour)
      markers = changed(markers, neighbour.id, { [edge === "end_s" ? "start_s" : "end_s"]: to });
    if (edge === "end_s") markers = changed(markers, marker.id, finalAt(marker, to));
    this.#edit(markers, before);
  }

  setAttribute(name, value) {
    const { id, attributes, finalFrom_s } = this.selected;
    const fields = { attributes: { ...attributes, [name]: value } };
    this.#edit(
      changed(this.markers, id, { ...fields, finalFrom_s: name === "final" ? null : finalFrom_s }),
    );
  }

  /** Adds a marker at a time, unless one of that type is there. A tile there is split in two. */
  add(pipeline, type, at_s) {
    const start_s = Math.min(this.time.snap(at_s), this.time.step(this.time.duration_s, -1));
    const attributes = blankAttributes({ pipeline, type });
    const { tiles } = typeOf({ pipeline, type });
    // Avoid overlaps: the API would drop an overlapped marker with the same identity.
    const peers = this.shown.filter((m) => sameType(m, { pipeline, type }) && !words(m));
    const existing = peers.find((m) => m.start_s <= start_s && start_s < m.end_s);
    if (existing && (!tiles || start_s - existing.start_s < this.time.frame_s / 2)) {
      this.select(existing);
      return false;
    }
    const next_s = peers.find((m) => m.start_s > start_s)?.start_s ?? Infinity;
    const end_s = existing?.end_s ?? Math.min(next_s, this.time.snap(start_s + NEW_MARKER_S));
    const id = (this.#selectedId = Symbol());
    const markers = existing
      ? changed(this.markers, existing.id, { end_s: start_s })
      : this.markers;
    this.#edit([
      ...markers,
      { id, pipeline, type, start_s, end_s, attributes, state: "corrected", detected: null },
    ]);
    return true;
  }

  /** Removes the selected marker. The tile before it fills the gap, or else the one after. */
  remove() {
    const marker = this.selected;
    const previous = this.#neighbour(this.markers, marker, "start_s");
    const next = this.#neighbour(this.markers, marker, "end_s");
    let markers = removed(this.markers, marker.id);
    if (previous) markers = changed(markers, previous.id, { end_s: marker.end_s });
    else if (next) markers = changed(markers, next.id, { start_s: marker.start_s });
    this.#edit(markers);
  }

  /** Restores the selected marker as it was detected. Neighbouring tiles adjust to fit. */
  revert() {
    const marker = this.selected;
    const { start_s, end_s } = marker.detected;
    const markers = changed(this.markers, marker.id, { ...marker.detected, finalFrom_s: null });
    if (!typeOf(marker).tiles) return this.#edit(markers);
    const peers = this.shown.filter((m) => sameType(m, marker));
    const span = [
      Math.min(start_s, peers[0]?.start_s ?? start_s),
      Math.max(end_s, peers.at(-1)?.end_s ?? end_s),
    ];
    // Tiles that start inside it go, except the last of them, which may reach beyond its end.
    const own = markers
      .filter((m) => sameType(m, marker))
      .flatMap((m) => {
        const isInside = start_s <= m.start_s && m.start_s < end_s;
        if (m.id === marker.id || !isShown(m) || !isInside) return [m];
        return m.end_s > end_s ? [withFields(m, { start_s: end_s })] : asRemoved(m);
      });
    const rest = markers.filter((m) => !sameType(m, marker));
    this.#edit([...rest, ...tiled(end_s < span[1] ? withCut(own, end_s) : own, ...span)]);
  }

  undo() {
    if (this.#history.length) this.#show(this.#history.pop());
  }

  /** The stored corrections, with the result and the markers that they give. */
  async #read(signal) {
    const path = `jobs/${this.job.id}`;
    // Read the corrections first. If someone saves between the reads, our save then conflicts.
    const { revision, corrections } = await get(`${path}/corrections`, signal);
    const own = corrections.filter(({ pipeline }) => this.job.pipelines.includes(pipeline));
    const detected = await get(`${path}/result?corrected=false`, signal);
    const result = own.length ? await get(`${path}/result`, signal) : detected;
    return { revision, corrections, result, markers: markersOf(result, detected.markers, own) };
  }

  /** For a type that tiles, the marker that shares this edge. */
  #neighbour(markers, marker, edge) {
    const other = edge === "start_s" ? "end_s" : "start_s";
    const touches = (m) => m.state !== "removed" && m[other] === marker[edge];
    return typeOf(marker).tiles ? markers.find((m) => sameType(m, marker) && touches(m)) : null;
  }

  #edit(markers, before = this.markers) {
    this.#history.push(before);
    this.#show(markers);
  }

  #show(markers) {
    this.markers = inOrder(markers);
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * Players skip final credits to the very end, which would make an earlier end mean nothing. So
 * such an end clears `final`. The marker remembers from where it held, to get it back there.
 */
function finalAt(marker, end_s) {
  const { attributes, detected } = marker;
  const known_s = Math.min(marker.end_s, detected?.attributes.final ? detected.end_s : Infinity);
  const finalFrom_s = marker.finalFrom_s ?? (attributes.final ? known_s : null);
  if (finalFrom_s === null) return {};
  return { finalFrom_s, attributes: { ...attributes, final: end_s >= finalFrom_s } };
}
