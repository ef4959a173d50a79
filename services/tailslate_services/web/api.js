// The REST API. Paths are relative, so the app also works below a proxy's prefix.

import { sentence } from "./format.js";
import { askForKey, forgetKey, key, openSession } from "./key.js";

// A request fails after this long with no byte of its answer. An event stream pings twice as often.
const SILENCE_MS = 30_000;
/** For a request that decodes frames, fetches a model or stores an upload before it answers. */
export const LONG_SILENCE_MS = 150_000;
// After this long, a page that refreshes itself says that it may be out of date.
const SLOW_MS = 5000;
const RECONNECT_MS = 1000;
const MAX_RECONNECT_MS = 8000;
const SCOPES = ["read", "submit", "admin"];

let inFlight = 0;
let streamError = null;

/** The API refused a request, or with no `status`, gave no answer. */
export class ApiError extends Error {
  /** The API's own words, if it gave any. */
  detail = "";
  /** The scope that the key lacked, if that was the cause. */
  scope = null;

  constructor(message, status) {
    super(message);
    this.status = status;
  }

  /** Whether a retry of the same request may succeed. */
  get retryable() {
    return !this.status || this.status === 429 || this.status >= 500;
  }
}

export async function get(path, signal) {
  return (await send("GET", path, { signal })).json();
}

/** Resolves once the whole answer has come. `options` are json, headers, signal and silenceMs. */
export async function send(method, path, options = {}) {
  const { response, chunks } = await openWithKey(method, path, options);
  const parts = await Array.fromAsync(chunks);
  return new Response(parts.length ? new Blob(parts) : null, response);
}

/** Submits a form with a file. This uses XHR because `fetch` reports no upload progress. */
export async function upload(form, onProgress, signal, headers = {}) {
  // A server that refuses an upload closes the connection, and a browser may then hide the reason.
  await requireScope("submit", signal);
  const request = new XMLHttpRequest();
  let timer;
  return new Promise((resolve, reject) => {
    const watch = () => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        reject(silent(LONG_SILENCE_MS));
        request.abort();
      }, LONG_SILENCE_MS);
    };
    request.open("POST", "v1/jobs");
    for (const header of Object.entries({ ...authorization(key()), ...headers })) {
      request.setRequestHeader(...header);
    }
    request.upload.onprogress = (event) => {
      watch();
      onProgress(event.loaded / event.total);
    };
    request.onerror = () =>
      reject(new ApiError("The upload was cut off, or refused as too large."));
    request.onabort = () => reject(signal.reason);
    request.onload = () => {
      if (request.status === 202) resolve(JSON.parse(request.response));
      else reject(errorFrom(request.status, request.response));
    };
    signal.addEventListener("abort", () => request.abort());
    watch();
    request.send(form);
  }).finally(() => clearTimeout(timer));
}

/**
 * A job's events in batches, until it ends. `EventSource` cannot send the API key.
 * When the connection is lost or regained, the batch is empty and `eventsError` says which.
 */
export async function* events(id, signal) {
  let after = 0;
  streamError = null;
  while (!signal.aborted) {
    try {
      const path = `jobs/${id}/events?after=${after}`;
      const { response, chunks } = await openWithKey("GET", path, { signal });
      streamError = null;
      if (response.status === 204) return;
      yield [];
      const decoder = new TextDecoder();
      let rest = "";
      for await (const chunk of chunks) {
        const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
        rest = lines.pop();
        const batch = lines.filter((l) => l.startsWith("data:")).map((l) => JSON.parse(l.slice(5)));
        after = batch.at(-1)?.sequence ?? after;
        yield batch;
      }
    } catch (error) {
      if (!error.retryable) throw error;
      const isNew = error.message !== streamError?.message;
      streamError = error;
      if (isNew) yield [];
      await sleep(RECONNECT_MS);
    }
  }
}

/** Why `events` has no connection at present, or null. */
export function eventsError() {
  return streamError;
}

/**
 * Calls `work` repeatedly until the page is left. `onError` gets an error when a call fails or is
 * slow, and null when one succeeds again.
 */
export async function poll(work, everyMs, signal, onError) {
  let shown;
  const report = (error) => {
    // Report only a change, or a screen reader would repeat the alert.
    if (shown !== (error?.message ?? null)) onError(error);
    shown = error?.message ?? null;
  };
  while (!signal.aborted) {
    const slow = () => inFlight && !shown && report(new ApiError("The server is not answering."));
    const timer = setTimeout(slow, SLOW_MS);
    try {
      await work();
      if (shown) report(null);
      else onError(null); // The page may have shown an error of its own.
    } catch (error) {
      if (signal.aborted || error.status === 401) throw error;
      report(error);
    } finally {
      clearTimeout(timer);
    }
    do await sleep(everyMs);
    while (document.hidden && !signal.aborted);
  }
}

/** Repeats `work`, with backoff, for as long as it fails with an error that may pass. */
export async function persist(work, signal, onError = () => {}) {
  for (let ms = RECONNECT_MS; ; ms = Math.min(2 * ms, MAX_RECONNECT_MS)) {
    signal?.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      if (!error.retryable) throw error;
      onError(error);
    }
    await sleep(ms, signal);
  }
}

/** For the header `Idempotency-Key`, so that a repeat after a lost answer makes no second job. */
export function idempotencyKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-"); // `randomUUID` needs HTTPS.
}

function sleep(ms, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", resolve);
  });
}

async function openWithKey(method, path, options) {
  const sent = key();
  try {
    return await open(method, path, sent, options);
  } catch (error) {
    if (await obtainNewKey(error, sent)) return openWithKey(method, path, options);
    throw error;
  }
}

/** A successful response, and the chunks of its body as they come. */
async function open(method, path, apiKey, { json, headers, signal, silenceMs = SILENCE_MS }) {
  const silence = new AbortController();
  const inTime = async (step) => {
    const timer = setTimeout(() => silence.abort(), silenceMs);
    inFlight++;
    try {
      return await step;
    } catch {
      signal?.throwIfAborted();
      throw silence.signal.aborted
        ? silent(silenceMs)
        : new ApiError("The server cannot be reached.");
    } finally {
      clearTimeout(timer);
      inFlight--;
    }
  };
  const body = json && JSON.stringify(json);
  const response = await inTime(
    fetch(`v1/${path}`, {
      method,
      body,
      signal: AbortSignal.any([silence.signal, signal].filter(Boolean)),
      headers: {
        ...authorization(apiKey),
        ...(body && { "Content-Type": "application/json" }),
        ...headers,
      },
    }),
  );
  if (!response.ok) {
    const error = errorFrom(response.status, await inTime(response.text()));
    error.scope = response.headers.get("WWW-Authenticate")?.match(/ scope="(\w+)"/)?.[1] ?? null;
    throw error;
  }
  async function* read(reader) {
    for (let chunk; reader && !(chunk = await inTime(reader.read())).done;) yield chunk.value;
  }
  return { response, chunks: read(response.body?.getReader()) };
}

function silent(ms) {
  return new ApiError(`The server has not answered for ${ms / 1000} seconds.`);
}

function authorization(apiKey) {
  if (!apiKey) return {};
  openSession();
  return { Authorization: `Bearer ${apiKey}` };
}

async function requireScope(needed, signal) {
  const { scope } = await get("key", signal);
  const error = new ApiError(`This needs a key with the scope ${needed}.`, 403);
  error.scope = needed;
  if (!includes(scope, needed) && !(await obtainNewKey(error, key()))) throw error;
  signal.throwIfAborted();
}

function includes(scope, needed) {
  return SCOPES.indexOf(scope) >= SCOPES.indexOf(needed);
}

async function obtainNewKey({ status, scope, message }, sent) {
  if (status !== 401 && !scope) return false;
  if (key() && key() !== sent) return true;
  if (scope) return askForKey(message, (typed) => checkKey(typed, scope));
  forgetKey();
  return askForKey(
    sent
      ? "This tab's key is no longer valid."
      : "This server needs a key. This tab keeps it until it closes.",
    (typed) => checkKey(typed, "read"),
  );
}

async function checkKey(typed, needed) {
  const { chunks } = await open("GET", "key", typed, {}).catch((error) => {
    throw error.status === 401 ? new Error("That key is not valid.") : error;
  });
  const { scope } = JSON.parse(await new Blob(await Array.fromAsync(chunks)).text());
  if (!includes(scope, needed)) throw new Error(`That key has the scope ${scope}, not ${needed}.`);
}

function errorFrom(status, body) {
  try {
    const { detail } = JSON.parse(body);
    return Object.assign(new ApiError(sentence(detail).replace(/\.?$/, "."), status), { detail });
  } catch {
    return new ApiError(`The server answered ${status}.`, status); // Not JSON, so from a proxy.
  }
}
