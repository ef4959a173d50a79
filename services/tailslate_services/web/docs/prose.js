// The little Markdown that the API's descriptions use: paragraphs, headings and code.

import { h } from "../dom.js";

export function prose(markdown = "") {
  return markdown.split(/^```\w*\n(.*?)\n```$/ms).map((part, index) => {
    if (index % 2) return codeBlock(part);
    const blocks = part.split("\n\n").map((block) => block.trim());
    return blocks
      .filter(Boolean)
      .map((block) => (block.startsWith("## ") ? h("h2", block.slice(3)) : h("p", inline(block))));
  });
}

export function inline(markdown = "") {
  return markdown.split("`").map((part, index) => (index % 2 ? h("code", part) : part));
}

/** It may scroll, so a keyboard must be able to reach it. */
export function codeBlock(text) {
  return h("pre", { tabindex: 0 }, h("code", text));
}
