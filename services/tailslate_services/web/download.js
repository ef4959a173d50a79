// Saves what was fetched as a file. A plain link would not do, as it cannot send the API key.

import { h } from "./dom.js";

export function saveAs(content, name) {
  // The generic type stops the browser from opening an HTML export under this app's origin.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
