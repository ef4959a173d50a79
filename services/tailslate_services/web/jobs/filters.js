// The controls above the job list. Each shows a part of the filters, and changes only that part.

import { h } from "../dom.js";
import { percent, title, twoDigits } from "../format.js";
import { withValues } from "./query.js";

const VIEWS = {
  All: {},
  "To review": { review: "pending", order: "confidence" },
  Approved: { review: "approved" },
  Active: { status: ["queued", "running"] },
  Succeeded: { status: "succeeded" },
  Failed: { status: "failed" },
  Cancelled: { status: "cancelled" },
};
const CONFIDENCES = ["0.5", "0.7", "0.8", "0.9"];
const FOLDED = ["max_confidence", "has", "lacks", "tag", "created_after", "created_before"];

/** `change` gets the new filters. `show` puts any filters into the controls. */
export function filterForm(pipelines, change) {
  let filters = new URLSearchParams();
  const set = (values) => change(withValues(filters, values));

  const views = Object.entries(VIEWS).map(([name, values]) => {
    const onchange = () => set({ status: null, review: null, order: null, ...values });
    const input = h("input", { type: "radio", name: "view", onchange });
    const chosen = (query) => String([query.getAll("status"), query.get("review")]);
    const own = chosen(withValues("", values));
    return {
      element: h("label", input, name),
      show: () => (input.checked = chosen(filters) === own),
    };
  });

  const text = (name, attributes) => {
    const input = h("input", {
      type: "search",
      ...attributes,
      oninput: () => set({ [name]: input.validity.valid ? input.value : null }),
      onchange: () => input.reportValidity(),
    });
    const show = () => input === document.activeElement || (input.value = filters.get(name) ?? "");
    return { element: input, show };
  };

  /** A value that only the URL has, such as several types, becomes one more option. */
  const choice = (name, options, describe, attributes = {}) => {
    const select = h(
      "select",
      { ...attributes, onchange: () => set({ [name]: select.value.split(",") }) },
      options.map((value) => h("option", { value }, describe(value))),
    );
    const show = () => {
      const value = filters.getAll(name).join(",");
      if (![...select.options].some((option) => option.value === value))
        select.append(h("option", { value }, value.split(",").map(describe).join(", ")));
      select.value = value;
    };
    return { element: select, show };
  };

  /** A day in the reader's time zone. The filter is the midnight `days` later. */
  const day = (name, days) => {
    const onchange = () => {
      const midnight = shifted(new Date(`${input.value}T00:00`), days);
      set({ [name]: input.value && input.validity.valid ? midnight.toISOString() : null });
    };
    const input = h("input", { type: "date", min: "1970-01-01", max: "9998-12-31", onchange });
    const show = () => {
      if (input === document.activeElement) return;
      const date = shifted(new Date(filters.get(name) ?? NaN), -days);
      const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
      input.value = isNaN(date) ? "" : parts.map(twoDigits).join("-");
    };
    return { element: input, show };
  };

  const types = new Map(pipelines.flatMap((p) => p.marker_types).map((t) => [t.name, t.title]));
  const kinds = ["", "warnings", ...types.keys()];
  const kind = (blank) => (name) => (name ? (types.get(name) ?? title(name)) : blank);
  const name = text("name", {
    placeholder: "Search by name",
    "aria-label": "Search by name",
    maxlength: 256,
  });
  const order = choice(
    "order",
    ["", "confidence"],
    (value) => (value === "confidence" ? "Least sure first" : "Newest first"),
    { "aria-label": "Order" },
  );
  const folded = {
    Confidence: choice("max_confidence", ["", ...CONFIDENCES], (value) =>
      value ? `${percent(value)} or less` : "Any",
    ),
    With: choice("has", kinds, kind("Anything")),
    Without: choice("lacks", kinds, kind("Nothing")),
    "Filter by tag": text("tag", {
      placeholder: "key=value",
      pattern: String.raw`[\w.\/\-]{1,64}=.*`,
    }),
    "Submitted from": day("created_after", 0),
    "Submitted until": day("created_before", 1),
  };
  const summary = h("summary");
  const more = h(
    "details",
    summary,
    h(
      "div.more-filters",
      Object.entries(folded).map(([label, { element }]) =>
        h("label.field", h("span", label), element),
      ),
    ),
  );
  const element = h(
    "div.filters",
    { role: "search", "aria-label": "Filters" },
    h(
      "div.segments",
      { role: "radiogroup", "aria-label": "Show" },
      views.map((view) => view.element),
    ),
    h("div.row", name.element, order.element),
    more,
  );
  return {
    element,
    show(current) {
      filters = current;
      for (const control of [...views, name, order, ...Object.values(folded)]) control.show();
      const inUse = FOLDED.filter((each) => filters.has(each)).length;
      summary.textContent = inUse ? `More filters (${inUse} in use)` : "More filters";
    },
  };
}

function shifted(date, days) {
  date.setDate(date.getDate() + days);
  return date;
}
