// The REST API. Paths are relative, so the app also works below a proxy's prefix.

import { sentence } from "./format.js";
import { askForKey, forgetKey, key } from "./key.js";

const UNREACHABLE = "The server cannot be reached.";

/** The API refused a request, or with no `status`, could not be reached. */
export class ApiError extends Error {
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

export async function send(method, path, { json, headers, signal } = {}) {
  const [sent, body] = [key(), json && JSON.stringify(json)];
  const all = {
    ...authorization(),
    ...(body && { "Content-Type": "application/json" }),
    ...headers,
  };
  const response = await fetch(`v1/${path}`, { method, body, signal, headers: all }).catch(() => {
    signal?.throwIfAborted();
    throw new ApiError(UNREACHABLE);
  });
  if (response.ok) return response;
  const error = errorFrom(response.status, await response.text());
  if (await obtainNewKey(error, sent)) return send(method, path, { json, headers, signal });
  throw error;
}

/** Submits a form with a file. This uses XHR because `fetch` reports no upload progress. */
export function upload(form, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", "v1/jobs");
    for (const header of Object.entries(authorization())) request.setRequestHeader(...header);
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () =>
      reject(new ApiError("The upload was cut off, or refused as too large."));
    request.onabort = () => reject(signal.reason);
    request.onload = () => {
      if (request.status === 202) resolve(JSON.parse(request.response));
      else reject(errorFrom(request.status, request.response));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(form);
  });
}

/** A job's events in batches, until it ends. `EventSource` cannot send the API key. */
export async function* events(id, signal) {
  let after = 0;
  while (!signal.aborted) {
    try {
      const response = await send("GET", `jobs/${id}/events?after=${after}`, { signal });
      if (response.status === 204) return;
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
        const lines = (rest + chunk.value).split("\n");
        rest = lines.pop();
        const batch = lines.filter((l) => l.startsWith("data:")).map((l) => JSON.parse(l.slice(5)));
        after = batch.at(-1)?.sequence ?? after;
        yield batch;
      }
    } catch (error) {
      if (error instanceof ApiError && !error.retryable) throw error;
      await sleep(1000);
    }
  }
}

/** Calls `work` repeatedly until the page is left. `onError` gets each call's error, or null. */
export async function poll(work, everyMs, signal, onError) {
  while (!signal.aborted) {
    try {
      await work();
      onError(null);
    } catch (error) {
      if (signal.aborted || error.status === 401) throw error;
      onError(error);
    }
    do await sleep(everyMs);
    while (document.hidden && !signal.aborted);
  }
}

function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

function authorization() {
  return key() ? { Authorization: `Bearer ${key()}` } : {};
}

async function obtainNewKey(error, sent) {
  if (error.status === 403 && sent) return askForKey(error.message);
  if (error.status !== 401) return false;
  if (key() && key() !== sent) return true;
  forgetKey();
  return askForKey(
    sent ? "That key is not valid." : "This server needs a key. This tab keeps it until it closes.",
  );
}

function errorFrom(status, body) {
  try {
    return new ApiError(sentence(JSON.parse(body).detail).replace(/\.?$/, "."), status);
  } catch {
    return new ApiError(`The server answered ${status}.`, status); // Not JSON, so from a proxy.
  }
}
