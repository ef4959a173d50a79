// A video's frames and SMPTE timecodes, counted as the exports count them.

import { twoDigits } from "../format.js";

// Drop-frame timecode skips this many frame numbers a minute, except in every tenth minute.
const DROPPED = { "30000/1001": 2, "60000/1001": 4 };

export class Timebase {
  constructor({ frame_rate, duration_s }) {
    const [frames, seconds] = frame_rate.split("/");
    this.rate = frames / seconds;
    this.frame_s = 1 / this.rate;
    this.duration_s = duration_s;
    this.nominalFps = Math.max(1, Math.round(this.rate));
    this.dropped = DROPPED[frame_rate] ?? 0;
  }

  /** Limits a time to the video, and rounds it to the millisecond as the API does. */
  clamp(seconds) {
    return Math.min(this.duration_s, Math.max(0, Math.round(1000 * seconds) / 1000));
  }

  snap(seconds) {
    return this.clamp(Math.round(seconds * this.rate) / this.rate);
  }

  step(seconds, frames) {
    return this.snap(seconds + frames * this.frame_s);
  }

  timecode(seconds) {
    const { nominalFps, dropped } = this;
    let frame = Math.round(seconds * this.rate);
    if (dropped) {
      const minute = 60 * nominalFps - dropped;
      const [tens, rest] = [
        Math.floor(frame / (10 * minute + dropped)),
        frame % (10 * minute + dropped),
      ];
      frame += dropped * (9 * tens + Math.floor(Math.max(0, rest - dropped) / minute));
    }
    const whole = Math.floor(frame / nominalFps);
    const clock = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60].map(
      twoDigits,
    );
    return `${clock.join(":")}${dropped ? ";" : ":"}${twoDigits(frame % nominalFps)}`;
  }

  /** Seconds for `00:08:10:12`, `8:10.5` or `490.5`, and null for anything else. */
  parse(text) {
    const label = text.trim().match(/^(\d+):([0-5]?\d):([0-5]?\d)[:;](\d+)$/);
    if (label) {
      const [hours, minutes, seconds, frames] = label.slice(1).map(Number);
      const all = 60 * hours + minutes;
      const skipped = this.dropped * (all - Math.floor(all / 10));
      return frames < this.nominalFps
        ? ((60 * all + seconds) * this.nominalFps + frames - skipped) / this.rate
        : null;
    }
    if (!/^(\d+:){0,2}\d+(\.\d+)?$/.test(text.trim())) return null;
    return text.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
  }
}
