// The entry point: the top bar, and the router that shows the page named in the URL.

import { persist, send } from "./api.js";
import { fill, h } from "./dom.js";
import { showFaultsBesideFields } from "./faults.js";
import { count } from "./format.js";
import { showJob } from "./job/page.js";
import { unsaved } from "./job/review.js";
import { showJobs } from "./jobs/page.js";
import { unsentFiles } from "./jobs/uploads.js";
import { forgetKey, key } from "./key.js";
import { reloadFailedFrames } from "./media.js";
import { showModels } from "./models/page.js";
import { showPools } from "./pools/page.js";
import { showSearch } from "./search.js";
import { applyTheme, themeButton } from "./theme.js";
import { ask, empty, iconButton } from "./widgets.js";

const PAGES = [
  [/^(?:#\/?(?:jobs(?:\?(.*))?)?)?$/, showJobs],
  [/^#\/jobs\/([\w-]+)(?:\?(.*))?$/, showJob],
  [/^#\/search(?:\?(.*))?$/, showSearch],
  [/^#\/pools$/, showPools],
  [/^#\/models$/, showModels],
];
// Long enough to read the error, should the page fail again although the server is ready.
const RELOAD_MS = 3000;

const main = document.querySelector("main");
let currentPage = null;

async function route() {
  currentPage?.abort();
  for (const modal of document.querySelectorAll("dialog")) modal.close();
  const { signal } = (currentPage = new AbortController());
  const [pattern, show] = PAGES.find(([pattern]) => pattern.test(location.hash)) ?? [];
  const root = h("div.page");
  fill(main, root);
  for (const link of document.querySelectorAll("nav a[href^='#']")) {
    link.ariaCurrent = (location.hash || "#/jobs").startsWith(link.hash) ? "page" : null;
  }
  try {
    if (show) await show(root, signal, ...location.hash.match(pattern).slice(1));
    else fill(root, failure({ status: 404, message: "The app has no page at this address." }));
  } catch (error) {
    if (signal.aborted) return;
    fill(root, failure(error));
    if (error.retryable) setTimeout(() => reloadWhenReady(signal), RELOAD_MS);
  }
}

function reloadWhenReady(signal) {
  persist(() => send("GET", "../readyz", { signal }), signal).then(route, () => {});
}

function failure({ status, message }) {
  document.title = "Tailslate";
  const again = (label) => h("button.primary", { onclick: route }, label);
  if (status === 401) {
    return empty(
      "key",
      "A key is needed",
      "Ask whoever runs this server for one.",
      again("Enter a key"),
    );
  }
  if (status === 404) {
    return empty("search", "Not found", message, h("a.button", { href: "#/jobs" }, "See all jobs"));
  }
  return empty("alert", "This page could not be loaded", message, again("Try again"));
}

/** Leaves nothing for the next person: no key, pass, unsaved edit or upload. */
async function signOut() {
  const lost = [
    unsaved.size && `unsaved changes to ${count(unsaved.size, "job")}`,
    unsentFiles() && `${count(unsentFiles(), "file")} not yet uploaded`,
  ].filter(Boolean);
  const warning = h("p.soft", `This discards ${lost.join(", and ")}.`);
  if (lost.length && !(await ask("Sign out?", warning, h("button.danger", "Sign out")))) return;
  unsaved.clear();
  dispatchEvent(new Event("signout"));
  forgetKey();
  route();
}

function showTools() {
  fill(
    document.getElementById("tools"),
    key() && iconButton("key", "Forget the API key", signOut),
    themeButton(),
  );
}

addEventListener("hashchange", () => {
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  route();
});
addEventListener("keychange", showTools);
applyTheme();
showFaultsBesideFields();
reloadFailedFrames();
showTools();
route();
