// The entry point: the top bar, and the router that shows the page named in the URL.

import { fill, h } from "./dom.js";
import { showJob } from "./job/page.js";
import { showJobs } from "./jobs/page.js";
import { forgetKey, key } from "./key.js";
import { showModels } from "./models/page.js";
import { showPools } from "./pools/page.js";
import { showSearch } from "./search.js";
import { empty, iconButton } from "./widgets.js";

const PAGES = [
  [/^(?:#\/?(?:jobs(?:\?(.*))?)?)?$/, showJobs],
  [/^#\/jobs\/([\w-]+)(?:\?(.*))?$/, showJob],
  [/^#\/search(?:\?(.*))?$/, showSearch],
  [/^#\/pools$/, showPools],
  [/^#\/models$/, showModels],
];
const THEME_KEY = "tailslate.theme";

const main = document.querySelector("main");
let currentPage = null;

async function route() {
  currentPage?.abort();
  const { signal } = (currentPage = new AbortController());
  const [pattern, show] = PAGES.find(([pattern]) => pattern.test(location.hash)) ?? [];
  const root = h("div.page");
  fill(main, root);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = (location.hash || "#/jobs").startsWith(link.hash) ? "page" : null;
  }
  try {
    if (show) await show(root, signal, ...location.hash.match(pattern).slice(1));
    else fill(root, failure({ status: 404, message: "The app has no page at this address." }));
  } catch (error) {
    if (!signal.aborted) fill(root, failure(error));
  }
}

function failure({ status, message }) {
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

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (localStorage.getItem(THEME_KEY) ?? system) === "dark" ? "light" : "dark";
  if (next === system) localStorage.removeItem(THEME_KEY);
  else localStorage.setItem(THEME_KEY, next);
  showTools();
}

function showTools() {
  const signOut = () => {
    forgetKey();
    route();
  };
  document.documentElement.style.colorScheme = localStorage.getItem(THEME_KEY) ?? "";
  fill(
    document.getElementById("tools"),
    key() && iconButton("key", "Forget the API key", signOut),
    iconButton("theme", "Switch between light and dark", switchTheme),
  );
}

addEventListener("hashchange", () => {
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  route();
});
addEventListener("keychange", showTools);
showTools();
route();
