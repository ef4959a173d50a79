// Single frames of the video, fetched from the API as images.

import { h } from "../dom.js";

// After this long, the old frame is no longer shown in place of the one that was asked for.
const STALE_MS = 5000;

/** One picture. It keeps the old frame until the new one has come, and asks for one at a time. */
export class Still {
  #wanted = null;
  #requested = null;
  #busy = false;
  #stale = null;

  constructor(draft, alt, size = 480) {
    this.url = (at_s) => `v1/jobs/${draft.job.id}/frame?at_s=${at_s}&size=${size}`;
    this.image = h("img", {
      alt,
      onload: () => this.#finish(""),
      onerror: () => this.#finish("No frame"),
    });
    this.element = h("span.still", this.image);
  }

  /** With a null time, it shows the `note` in place of a frame. */
  show(at_s, note = "") {
    this.#wanted = at_s;
    if (at_s === null) this.element.dataset.note = note;
    else if (!this.#busy) this.#request();
  }

  #request() {
    if (this.#requested === this.#wanted)
      return this.#finish(this.image.naturalWidth ? "" : "No frame");
    this.#requested = this.#wanted;
    this.element.ariaBusy = this.#busy = true;
    this.image.src = this.url(this.#requested);
    const hide = () => this.#wanted !== null && (this.element.dataset.note = "Loading…");
    this.#stale = setTimeout(hide, STALE_MS);
  }

  #finish(note) {
    clearTimeout(this.#stale);
    this.element.ariaBusy = this.#busy = false;
    if (this.#wanted === null) return;
    this.element.dataset.note = note;
    if (this.#wanted !== this.#requested) this.#request();
  }
}

/** The frames on either side of a boundary. */
export function framePair(draft) {
  const { time } = draft;
  const [before, after] = ["before", "after"].map((side) => new Still(draft, `The frame ${side}`));
  return {
    element: h("span.pair", before.element, after.element),
    show(at_s) {
      before.show(
        at_s > time.frame_s / 2 ? time.clamp(at_s - time.frame_s) : null,
        "The video begins",
      );
      after.show(at_s < time.duration_s - time.frame_s / 2 ? at_s : null, "The video ends");
    },
  };
}
