// A result as someone is correcting it. It fires `change` for its markers and its selection.

import { get, send } from "../api.js";
import {
  changed,
  correctionsOf,
  differences,
  markersOf,
  rebased,
  removed,
  without,
} from "./corrections.js";
import { blankAttributes, inOrder, words } from "./markers.js";
import { Timebase } from "./timebase.js";
import { typeOf } from "./types.js";

const NEW_MARKER_S = 5;

const sameType = (a, b) => a.pipeline === b.pipeline && a.type === b.type;

export class Draft extends EventTarget {
  markers = [];
  /** After a conflict, the corrections that someone else saved. */
  theirs = null;
  /** Set while it is saved or read again, when it must not be edited. */
  busy = false;
  #history = [];
  #selectedId = null;

  constructor(job) {
    super();
    this.job = job;
    this.time = new Timebase(job.video);
  }

  get shown() {
    return this.markers.filter((marker) => marker.state !== "removed");
  }

  get selected() {
    return this.markers.find((marker) => marker.id === this.#selectedId);
  }

  get unsaved() {
    return differences(this.#base, correctionsOf(this.markers));
  }

  get theirChanges() {
    return without(this.theirs.corrections, this.stored.corrections);
  }

  get #base() {
    return this.stored.corrections.filter(({ pipeline }) => this.job.pipelines.includes(pipeline));
  }

  async load(signal) {
    // In this order, a save that comes between the two reads makes ours conflict.
    const stored = await get(`jobs/${this.job.id}/corrections`, signal);
    const result = await get(`jobs/${this.job.id}/result`, signal);
    const was = this.selected;
    Object.assign(this, { stored, result, theirs: null });
    this.#history = [];
    const markers = markersOf(result, stored.corrections, this.job.pipelines);
    const kin = markers.filter((marker) => was && sameType(marker, was));
    const distance = (m) => Math.abs(m.start_s - was.start_s) + Math.abs(m.end_s - was.end_s);
    this.#selectedId = kin.sort((a, b) => distance(a) - distance(b))[0]?.id;
    this.#show(markers);
  }

  /** Saves over what was loaded or, after a conflict has been shown, over `theirs`. */
  async save() {
    const [path, onto] = [`jobs/${this.job.id}/corrections`, this.theirs ?? this.stored];
    const corrections = rebased(this.#base, correctionsOf(this.markers), onto.corrections);
    try {
      await send("PUT", path, {
        json: { corrections },
        headers: { "If-Match": `"${onto.revision}"` },
      });
    } catch (error) {
      if (error.status !== 412) throw error;
      this.theirs = await get(path);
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

  /** `edge` is start_s or end_s. The moves of one drag `continue` its first, and undo with it. */
  move(edge, at_s, continues = false) {
    const [before, { time }] = [continues ? this.#history.pop() : this.markers, this];
    const marker = before.find(({ id }) => id === this.#selectedId);
    const neighbour = this.#neighbour(before, marker, edge);
    const [left, right] = edge === "start_s" ? [neighbour, marker] : [marker, neighbour];
    const earliest = left ? time.step(left.start_s, 1) : 0;
    const latest = right ? time.step(right.end_s, -1) : time.duration_s;
    const to =
      earliest > latest ? marker[edge] : Math.min(latest, Math.max(earliest, time.snap(at_s)));
    let markers = changed(before, marker.id, { [edge]: to });
    if (neighbour)
      markers = changed(markers, neighbour.id, { [edge === "end_s" ? "start_s" : "end_s"]: to });
    // Players skip final credits to the very end, which would make an earlier end mean nothing.
    if (edge === "end_s" && to < marker.end_s && marker.attributes.final) {
      markers = changed(markers, marker.id, { attributes: { ...marker.attributes, final: false } });
    }
    this.#edit(markers, before);
  }

  setAttribute(name, value) {
    const { id, attributes } = this.selected;
    this.#edit(changed(this.markers, id, { attributes: { ...attributes, [name]: value } }));
  }

  /** Adds a marker at a time, unless it has one of that type. A new shot is a cut in the old. */
  add(pipeline, type, at_s) {
    const start_s = Math.min(this.time.snap(at_s), this.time.step(this.time.duration_s, -1));
    const attributes = blankAttributes({ pipeline, type });
    const { tiles } = typeOf({ pipeline, type });
    // The API lets a correction overrule a detection that it overlaps, unless their words differ.
    const kin = this.shown.filter((m) => sameType(m, { pipeline, type }) && !words(m));
    const there = kin.find((m) => m.start_s <= start_s && start_s < m.end_s);
    if (there && (!tiles || start_s - there.start_s < this.time.frame_s / 2)) {
      this.select(there);
      return false;
    }
    const next_s = kin.find((m) => m.start_s > start_s)?.start_s ?? Infinity;
    const end_s = there?.end_s ?? Math.min(next_s, this.time.snap(start_s + NEW_MARKER_S));
    const id = (this.#selectedId = Symbol());
    const markers = there ? changed(this.markers, there.id, { end_s: start_s }) : this.markers;
    this.#edit([
      ...markers,
      { id, pipeline, type, start_s, end_s, attributes, state: "corrected", detected: null },
    ]);
    return true;
  }

  /** The shot before a removed one takes its time. */
  remove() {
    const marker = this.selected;
    const heir = this.#neighbour(this.markers, marker, "start_s");
    const markers = removed(this.markers, marker.id);
    this.#edit(heir ? changed(markers, heir.id, { end_s: marker.end_s }) : markers);
  }

  /** Puts a marker back as it was found. Shots beside it make way. */
  revert() {
    const marker = this.selected;
    const { start_s, end_s } = marker.detected;
    const isOther = (m) => sameType(m, marker) && m.id !== marker.id;
    const others = typeOf(marker).tiles ? this.shown.filter(isOther) : [];
    const before = others.findLast((m) => m.start_s < start_s);
    const after = others.find((m) => m.end_s > end_s);
    let markers = changed(this.markers, marker.id, marker.detected);
    for (const { id } of others.filter((m) => m.start_s >= start_s && m.end_s <= end_s)) {
      markers = removed(markers, id);
    }
    if (before) markers = changed(markers, before.id, { end_s: start_s });
    if (after && after !== before) markers = changed(markers, after.id, { start_s: end_s });
    this.#edit(markers);
  }

  undo() {
    if (this.#history.length) this.#show(this.#history.pop());
  }

  /** Shots leave no gap, so two of them share each boundary. */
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
