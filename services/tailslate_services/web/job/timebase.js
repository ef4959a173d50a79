// A video's frames and SMPTE timecodes, counted as the exports count them.

import { twoDigits } from "../format.js";

// A header may round 30000/1001 to 2997/100. A rate within this share of an NTSC rate is that rate.
const NTSC_TOLERANCE = 1e-5;

export class Timebase {
  // The frame rate, and the frames in a second of timecode, as fractions. Floats would miscount.
  #exactRate;
  #counted;

  constructor({ frame_rate, duration_s }) {
    const [frames, seconds] = frame_rate.split("/").map(Number);
    this.rate = frames / seconds;
    this.frame_s = 1 / this.rate;
    this.duration_s = duration_s;
    this.#exactRate = { frames, seconds };
    // SMPTE counts NTSC rates as whole ones. At other fractions the seconds are the clock's.
    const whole = Math.round(this.rate);
    const isNtsc =
      Math.abs(1.001 * this.rate - whole) < whole * NTSC_TOLERANCE &&
      (whole % 24 === 0 || whole % 30 === 0);
    this.#counted = isNtsc ? { frames: whole, seconds: 1 } : this.#exactRate;
    // Drop-frame timecode skips this many frame numbers a minute, except in every tenth minute.
    this.dropped = isNtsc && whole % 30 === 0 ? whole / 15 : 0;
  }

  /** Limits a time to the video, and rounds it to the millisecond as the API does. */
  clamp(seconds) {
    return Math.min(this.duration_s, Math.max(0, Math.round(1000 * seconds) / 1000));
  }

  snap(seconds) {
    return this.clamp(this.#frameAt(seconds) / this.rate);
  }

  step(seconds, frames) {
    return this.snap(seconds + frames * this.frame_s);
  }

  timecode(seconds) {
    const { dropped } = this;
    let frame = this.#frameAt(seconds);
    if (dropped) {
      const minute = this.#firstFrameOf(60) - dropped;
      const [tens, rest] = [
        Math.floor(frame / (10 * minute + dropped)),
        frame % (10 * minute + dropped),
      ];
      frame += dropped * (9 * tens + Math.floor(Math.max(0, rest - dropped) / minute));
    }
    const whole = Math.floor((frame * this.#counted.seconds) / this.#counted.frames);
    const clock = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60].map(
      twoDigits,
    );
    return `${clock.join(":")}${dropped ? ";" : ":"}${twoDigits(frame - this.#firstFrameOf(whole))}`;
  }

  /** Seconds for `00:08:10:12`, `8:10.5` or `490.5`, and null for anything else. */
  parse(text) {
    const label = text.trim().match(/^(\d+):([0-5]?\d):([0-5]?\d)[:;](\d+)$/);
    if (label) {
      const [hours, minutes, seconds, frames] = label.slice(1).map(Number);
      const all = 60 * hours + minutes;
      const skipped = this.dropped * (all - Math.floor(all / 10));
      const frame = this.#firstFrameOf(60 * all + seconds) + frames;
      return frame < this.#firstFrameOf(60 * all + seconds + 1)
        ? (frame - skipped) / this.rate
        : null;
    }
    if (!/^(\d+:){0,2}\d+(\.\d+)?$/.test(text.trim())) return null;
    return text.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
  }

  #frameAt(at_s) {
    const { frames, seconds } = this.#exactRate;
    return Math.round((Math.round(1000 * at_s) * frames) / (1000 * seconds));
  }

  /** The number of the first frame in a second of timecode, counting dropped numbers too. */
  #firstFrameOf(second) {
    return Math.ceil((second * this.#counted.frames) / this.#counted.seconds);
  }
}
