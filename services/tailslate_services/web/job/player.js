// The video player. Where the browser cannot play the video, it shows single frames.

import { fill, focusFirst, h } from "../dom.js";
import { icon } from "../icons.js";
import { whenServed } from "../media.js";
import { iconButton } from "../widgets.js";
import { skipTarget } from "./markers.js";
import { Still } from "./still.js";
import { typeOf } from "./types.js";

// Chrome finds the real end of a late-starting MP4 a few seconds at a time, as it reads. For a
// time further than this past the end that it knows, single frames are quicker.
const MAX_CATCH_UP_S = 60;
const STALLED = "Waiting for the server to send the video…";

/** Fires `time` when `at_s`, the start of the displayed frame, changes. */
export class Player extends EventTarget {
  at_s = 0;
  #still = null;
  // The browser's time at our time zero, or null until that is known.
  #origin_s = 0;
  // Whether the last seek has yet to reach its time.
  #seekPending = false;
  // Whether the video has failed, and been loaded again, with no sign of an outage.
  #reloaded = false;
  #caption = h("p.caption", { role: "status", hidden: true });
  #signal;

  constructor(draft, signal) {
    super();
    this.draft = draft;
    this.time = draft.time;
    this.#signal = signal;
    this.video = h("video", {
      src: `v1/jobs/${draft.job.id}/video`,
      playsinline: true,
      onclick: () => this.toggle(),
      onerror: () => this.#recover(),
      onstalled: () => this.video.readyState < this.video.HAVE_FUTURE_DATA && this.#say(STALLED),
      oncanplay: () => this.#say(""),
      // A browser that can decode the audio but not the video reports no error, only a width of 0.
      onloadedmetadata: () => this.video.videoWidth || this.#switchToStills(),
      onseeked: () => this.#finishSeek(),
      ondurationchange: () => this.#finishSeek(),
      onplay: () => this.#trackPlayback(),
      onpause: () => this.#showControls(),
      onvolumechange: () => this.#showControls(),
    });
    this.#findOrigin(draft.job.video.origin_s);
    this.skipButton = h("button.skip", { hidden: true, onclick: () => this.skip() });
    this.screen = h("div.screen", this.video, this.skipButton, this.#caption);
    this.clock = h("output.mono", { "aria-label": "Position", "aria-live": "off" });
    this.controls = h("div.row.transport");
    this.element = h("section.card.player", { "aria-label": "Player" }, this.screen, this.controls);
    this.#showControls();
    draft.addEventListener("change", () => this.#showSkip(), { signal });
    signal.addEventListener("abort", () => this.#unload());
  }

  seek(at_s) {
    const to = Math.min(this.time.snap(at_s), this.time.step(this.time.duration_s, -1));
    this.#setTime(to);
    this.#seekPending = !this.#still;
    if (this.#still) this.#still.show(to);
    else this.#finishSeek();
  }

  step(frames) {
    this.video.pause();
    this.seek(this.time.step(this.at_s, frames));
  }

  toggle() {
    if (this.#still) return;
    // Ignore a rejection: either a pause interrupted `play`, or the `error` event reports it.
    if (this.video.paused) this.video.play().catch(() => {});
    else this.video.pause();
  }

  skip() {
    const target = this.#target();
    if (target) this.seek(target.at_s);
  }

  // Chrome's clock shows the file's own timestamps, while other browsers may start at zero. The
  // first frame's time tells which.
  #findOrigin(origin_s) {
    if (!(origin_s > 0)) return;
    this.#origin_s = null;
    this.video.requestVideoFrameCallback((_, { mediaTime }) => {
      this.#origin_s = mediaTime > origin_s / 2 ? origin_s : 0;
      this.#finishSeek();
    });
  }

  #finishSeek() {
    if (!this.#seekPending || this.#still || this.#origin_s === null) return;
    // Seek to the middle of the frame. At its very start, rounding may show the previous one.
    const to = this.#origin_s + this.at_s + this.time.frame_s / 2;
    const { currentTime, duration } = this.video;
    this.#seekPending = this.#origin_s > 0 && to > duration;
    if (!this.#seekPending) this.video.currentTime = to;
    else if (to > duration + MAX_CATCH_UP_S) this.#switchToStills();
    else if (!this.video.seeking && currentTime < duration) this.video.currentTime = duration;
  }

  #target() {
    const { duration_s, frame_s } = this.time;
    const target = skipTarget(this.draft.shown, this.at_s + frame_s / 2, duration_s);
    return this.at_s + 1.5 * frame_s < duration_s ? target : null;
  }

  #trackPlayback() {
    const tick = () => {
      if (this.video.paused) return;
      if (!this.#seekPending && this.#origin_s !== null) {
        const frame = Math.floor((this.video.currentTime - this.#origin_s) * this.time.rate);
        this.#setTime(this.time.clamp(frame / this.time.rate));
      }
      requestAnimationFrame(tick);
    };
    this.#showControls();
    tick();
  }

  #setTime(at_s) {
    this.at_s = at_s;
    this.clock.value = this.time.timecode(at_s);
    this.#showSkip();
    this.dispatchEvent(new Event("time"));
  }

  #showSkip() {
    const target = this.#target();
    if (!target && document.activeElement === this.skipButton) {
      focusFirst(...this.controls.querySelectorAll("button"));
    }
    this.skipButton.hidden = !target;
    if (!target) return;
    const titleOf = (marker) => typeOf(marker).title.toLowerCase();
    // The title's last word is enough: "End credits" and "Opening credits" give "Skip credits".
    const label = `Skip ${titleOf(target.skipped).split(" ").at(-1)}`;
    const hint = target.stop ? ` to the ${titleOf(target.stop)}` : "";
    if (this.skipButton.textContent === label + hint) return;
    fill(this.skipButton, icon("skip"), label, hint && h("small", hint));
  }

  #showControls() {
    const { video } = this;
    const needsVideo = (key) => ({ disabled: Boolean(this.#still), "data-key": key });
    const fullScreen = () => this.screen.requestFullscreen?.().catch(() => {});
    fill(
      this.controls,
      iconButton(
        video.paused ? "play" : "pause",
        video.paused ? "Play" : "Pause",
        () => this.toggle(),
        needsVideo("play"),
      ),
      iconButton("back", "Previous frame", () => this.step(-1)),
      iconButton("forward", "Next frame", () => this.step(1)),
      h(
        "span.grow",
        this.clock,
        h("span.mono.soft.total", ` / ${this.time.timecode(this.time.duration_s)}`),
      ),
      iconButton(
        video.muted ? "mute" : "sound",
        video.muted ? "Unmute" : "Mute",
        () => (video.muted = !video.muted),
        needsVideo("sound"),
      ),
      iconButton("fit", "Full screen", fullScreen),
    );
  }

  // A browser reports a lost connection as it does an unknown codec. The codec is blamed only if
  // the video fails twice with no sign of an outage.
  async #recover() {
    const { job } = this.draft;
    let isOutage = this.video.error?.code === MediaError.MEDIA_ERR_NETWORK;
    const onOutage = ({ message }) => {
      isOutage = true;
      this.#say(`${message} The video loads again as soon as it can.`);
    };
    try {
      const headers = { Range: "bytes=0-0" };
      await whenServed(job.id, "video", { headers, signal: this.#signal, onOutage });
    } catch (error) {
      if (this.#signal.aborted) return;
      return this.#switchToStills(
        job.video.rendition && error.status === 409
          ? "This video is an HLS or DASH stream, so it is shown as single frames."
          : `The video cannot be shown. ${error.message}`,
      );
    }
    if (this.#still) return;
    if (this.#reloaded && !isOutage) return this.#switchToStills();
    this.#reloaded = !isOutage;
    this.video.load();
    this.#findOrigin(job.video.origin_s);
    this.#showControls();
    this.seek(this.at_s);
  }

  #switchToStills(why) {
    if (this.#still) return;
    const { codec } = this.draft.job.video;
    this.#say(why ?? `This browser cannot play this video (${codec}), so it shows single frames.`);
    this.#still = new Still(this.draft, "The frame at the playhead", 1280);
    this.#unload();
    this.video.replaceWith(this.#still.element);
    this.#showControls();
    this.seek(this.at_s);
  }

  #say(text) {
    if (this.#still) return;
    this.#caption.textContent = text;
    this.#caption.hidden = !text;
  }

  #unload() {
    this.video.removeAttribute("src");
    this.video.load();
  }
}
