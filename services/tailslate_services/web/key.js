// The API key. It is kept for this tab only, and is never put in a URL.

import { h } from "./dom.js";
import { ask } from "./widgets.js";

const NAME = "tailslate.key";
let asking = null;

export function key() {
  return sessionStorage.getItem(NAME);
}

export function forgetKey() {
  sessionStorage.removeItem(NAME);
  dispatchEvent(new Event("keychange"));
}

/** Resolves to whether a key was given. Requests refused at the same time share one dialog. */
export function askForKey(why) {
  asking ??= prompt(why).finally(() => (asking = null));
  return asking;
}

async function prompt(why) {
  const input = h("input", {
    type: "password",
    autocomplete: "off",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
  });
  const body = [h("p.soft", why), h("label.field", h("span", "API key"), input)];
  if (!(await ask("Enter your key", body, h("button.primary", "Continue")))) return false;
  sessionStorage.setItem(NAME, input.value.trim());
  dispatchEvent(new Event("keychange"));
  return true;
}
