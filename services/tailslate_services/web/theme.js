// Light or dark: the system's choice, unless the user has picked the other.

import { iconButton } from "./widgets.js";

const NAME = "tailslate.theme";

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(NAME) ?? "";
}

export function themeButton() {
  return iconButton("theme", "Switch between light and dark", switchTheme);
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (localStorage.getItem(NAME) ?? system) === "dark" ? "light" : "dark";
  if (next === system) localStorage.removeItem(NAME);
  else localStorage.setItem(NAME, next);
  applyTheme();
}
