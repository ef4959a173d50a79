// Passes, which are the cookies that let the browser load a job's video and frames, and reloading
// what failed to load. A browser does not say why an image or a video failed, so this asks the API.

import { LONG_SILENCE_MS, persist, send } from "./api.js";

// A pass lasts an hour. A new one makes the browser drop the job's cached frames.
const REUSE_PASS_MS = 10 * 60_000;
const FRAME = /^v1\/jobs\/([\w-]+)\/(frame\?.*)/;

const passes = new Map();
addEventListener("keychange", () => passes.clear());

/** Resolves once the browser has a pass for this job. */
export function pass(id) {
  if (!(passes.get(id)?.until > Date.now())) {
    const issued = send("POST", `jobs/${id}/pass`);
    passes.set(id, { issued, until: Date.now() + REUSE_PASS_MS });
    issued.catch(() => passes.delete(id));
  }
  return passes.get(id).issued;
}

/**
 * Resolves once the API serves `what`, a path below the job, and the browser has a new pass.
 * `onOutage` gets each error that may pass. It rejects with any other.
 */
export function whenServed(id, what, { headers, signal, onOutage }) {
  const attempt = async () => {
    passes.delete(id);
    await pass(id);
    await send("GET", `jobs/${id}/${what}`, { headers, signal, silenceMs: LONG_SILENCE_MS });
  };
  return persist(attempt, signal, onOutage);
}

/** From now on, any frame on the page that fails to load is loaded again once it can be. */
export function reloadFailedFrames() {
  const reloaded = new WeakMap();
  const onerror = async ({ target: image }) => {
    const address = image.getAttribute?.("src");
    const [, id, what] = address?.match(FRAME) ?? [];
    // A frame that fails again while the API serves it would fail for ever.
    if (!id || reloaded.get(image) === address) return;
    const unwanted = new AbortController();
    const isWanted = () => image.isConnected && image.getAttribute("src") === address;
    const onOutage = () => isWanted() || unwanted.abort();
    try {
      await whenServed(id, what, { signal: unwanted.signal, onOutage });
    } catch {
      return; // The frame's owner already shows that there is none.
    }
    reloaded.set(image, address);
    if (isWanted()) image.src = address;
  };
  document.addEventListener("error", onerror, true);
  document.addEventListener("load", ({ target }) => reloaded.delete(target), true);
}
