// Searches all videos. The query is in the URL, so that Back returns to its hits.

import { LONG_SILENCE_MS, persist, send } from "./api.js";
import { fill, h } from "./dom.js";
import { clock, count, title } from "./format.js";
import { icon } from "./icons.js";
import { pass } from "./media.js";
import { action, badge, empty, heading, notice } from "./widgets.js";

const PLACES = { "": "Anywhere", picture: "Shown", text: "Written", speech: "Said" };
const TONES = { text: "busy", speech: "good" };
const PAGE_SIZE = 24;
const MAX_HITS = 100;
// A fade may still hide a line at its first frame, so its thumbnail is from a little later.
const INTO_TEXT_S = 1;

export async function showSearch(root, signal, address = "") {
  const asked = new URLSearchParams(address);
  const body = h("div.stack");
  const form = searchForm(asked);
  fill(root, heading("Search", "Find what is shown, written or said in any video."), form, body);
  if (!asked.get("q")?.trim()) {
    form.elements.q.focus();
    const hint = "Jobs that ran index, text or speech are searched. Try “a dragon”, or a name.";
    return fill(body, empty("search", "Search the library", hint));
  }

  const query = new URLSearchParams({ q: asked.get("q") });
  for (const name of ["in", "tag"]) if (asked.get(name)) query.set(name, asked.get(name));

  async function show(limit) {
    query.set("limit", limit);
    // The first search of pictures waits for the text encoder to load.
    const answer = await send("GET", `search?${query}`, { signal, silenceMs: LONG_SILENCE_MS });
    const { hits, warnings } = await answer.json();
    const cards = hits.map((hit) => card(hit, signal));
    const more = action(async () => (await show(MAX_HITS))[limit]?.firstChild.focus());
    fill(
      body,
      warnings.map((warning) => notice("bad", "Some hits may be missing", h("p", warning))),
      hits.length
        ? [h("small", { role: "status" }, count(hits.length, "hit")), h("ol.hits", cards)]
        : empty("search", "No hits", "Only jobs that ran index, text or speech are searched."),
      hits.length === limit && limit < MAX_HITS && h("button", { onclick: more }, "Show more"),
    );
    return cards;
  }
  fill(body, h("small", { role: "status" }, "Searching…"));
  try {
    await show(PAGE_SIZE);
  } catch (error) {
    if (signal.aborted || error.status === 401) throw error;
    fill(body, notice("bad", "The search failed", h("p", error.message)));
  }
}

function searchForm(asked) {
  const onsubmit = (event) => {
    event.preventDefault();
    const given = [...new FormData(form)].filter(([, value]) => value.trim());
    const hash = `#/search?${new URLSearchParams(given)}`;
    if (location.hash === hash) dispatchEvent(new Event("hashchange"));
    else location.hash = hash;
  };
  const places = Object.entries(PLACES).map(([value, label]) => {
    const checked = value === (asked.get("in") ?? "");
    const onchange = () => form.elements.q.value && form.requestSubmit();
    return h("label", h("input", { type: "radio", name: "in", value, checked, onchange }), label);
  });
  const form = h(
    "form.row.search",
    { role: "search", onsubmit },
    h("input.grow", {
      type: "search",
      name: "q",
      value: asked.get("q"),
      maxlength: 500,
      placeholder: "A scene, a name or a line",
      "aria-label": "Query",
    }),
    h("div.segments", { role: "radiogroup", "aria-label": "Where" }, places),
    h("input", {
      name: "tag",
      value: asked.get("tag"),
      placeholder: "Tag, as key=value",
      "aria-label": "Tag",
      pattern: String.raw`[\w.\/\-]{1,64}=.*`,
      "data-rule": "Enter a tag as key=value, such as batch=7.",
    }),
    h("button.primary", icon("search"), "Search"),
  );
  return form;
}

function card(hit, signal) {
  const { job_id, start_s, end_s } = hit;
  const at_s = hit.text ? Math.min(start_s + INTO_TEXT_S, (start_s + end_s) / 2) : start_s;
  const noFrame = () => (still.dataset.note = "No frame");
  const onload = () => (still.dataset.note = "");
  const image = h("img", { alt: "", loading: "lazy", onload, onerror: noFrame });
  const still = h("span.still", { "data-note": "" }, image);
  const load = () => (image.src = `v1/jobs/${job_id}/frame?at_s=${at_s}&size=480`);
  persist(() => pass(job_id), signal, noFrame).then(load, noFrame);
  return h(
    "li",
    h(
      "a.card",
      { href: `#/jobs/${job_id}?at=${start_s}` },
      still,
      h("span.row", h("strong.grow", hit.name), badge(title(hit.in), TONES[hit.in])),
      hit.text && h("q", { dir: "auto" }, hit.text),
      h("small.mono", `${clock(start_s)} to ${clock(end_s)} · score ${hit.score.toFixed(2)}`),
    ),
  );
}
