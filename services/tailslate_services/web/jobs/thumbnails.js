// The pictures in the job list.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { key } from "../key.js";
import { pass } from "../media.js";

// Past a film's logos and before its credits, so that the picture tells which title it is.
const SHARE_OF_VIDEO = 0.3;
const SIZE = 240;
const RETRY_MS = 30_000;

/** Loads one at a time, so that they leave the browser's connections and a decoder to the rest. */
export function thumbnails(signal) {
  const known = new Map();
  let queue = Promise.resolve();

  async function load(job, entry) {
    if (signal.aborted || !entry.element.isConnected) return known.delete(job.id);
    const at_s = (SHARE_OF_VIDEO * job.video.duration_s).toFixed(1);
    try {
      // An image cannot send the API key, so it needs the job's pass, which is a cookie.
      if (key()) await pass(job.id);
      const image = h("img", { alt: "", src: `v1/jobs/${job.id}/frame?at_s=${at_s}&size=${SIZE}` });
      await image.decode();
      entry.element.replaceChildren(image);
    } catch {
      entry.retryAt = Date.now() + RETRY_MS; // The upload has expired, or the server is away.
    }
  }

  return {
    /** The same element each time, so that drawing a row again does not load it again. */
    of(job) {
      if (!known.has(job.id))
        known.set(job.id, { element: h("span.thumbnail", icon("film")), retryAt: 0 });
      return known.get(job.id).element;
    },
    /** Call this once the jobs' rows are on the page. */
    load(jobs) {
      for (const job of jobs.filter((each) => each.status === "succeeded")) {
        const entry = known.get(job.id);
        if (!entry || entry.retryAt > Date.now()) continue;
        entry.retryAt = Infinity;
        queue = queue.then(() => load(job, entry));
      }
    },
  };
}
