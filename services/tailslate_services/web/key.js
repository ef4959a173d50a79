// The API key. It is kept for this tab only, and is never put in a URL.

import { h } from "./dom.js";
import { showFault } from "./faults.js";
import { action, closed, dialog } from "./widgets.js";

const NAME = "tailslate.key";
// The API ties each pass to this cookie. A script cannot delete the passes, but deleting this
// ends them all, even while the server is down.
const SESSION = "tailslate_session";
let asking = null;

export function key() {
  return sessionStorage.getItem(NAME);
}

export function forgetKey() {
  sessionStorage.removeItem(NAME);
  document.cookie = `${SESSION}=; max-age=0`;
  dispatchEvent(new Event("keychange"));
}

export function openSession() {
  if (document.cookie.split("; ").some((each) => each.startsWith(`${SESSION}=`))) return;
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  document.cookie = `${SESSION}=${id}; samesite=strict`;
}

/**
 * Resolves to whether a new key was stored, which happens only if `check` does not reject it.
 * Requests refused at the same time share one dialog.
 */
export function askForKey(why, check) {
  asking ??= prompt(why, check).finally(() => (asking = null));
  return asking;
}

function prompt(why, check) {
  const input = h("input", {
    type: "password",
    autocomplete: "off",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    "data-rule": "Enter the key, which has no spaces or accents.",
  });
  const onsubmit = action(async () => {
    const typed = input.value.trim();
    try {
      await check(typed);
    } catch (error) {
      showFault(input, error.message);
      return input.select();
    }
    if (!modal.open) return;
    sessionStorage.setItem(NAME, typed);
    dispatchEvent(new Event("keychange"));
    modal.close("yes");
  });
  const body = [h("p.soft", why), h("div.field", h("label.field", h("span", "API key"), input))];
  const modal = dialog("Enter your key", body, onsubmit, h("button.primary", "Continue"));
  return closed(modal);
}
