// The dialog that changes a job's name and tags.

import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { action, dialog, iconButton, notice } from "../widgets.js";

const MAX_TAGS = 32;
// Rekognition's calls keep their own data in these. The API lets nobody change or lose them.
const RESERVED = "rekognition.";

/** `onSaved` gets the changed job. */
export function editNameAndTags(job, onSaved) {
  const name = h("input", { value: job.name, required: true, maxlength: 256, pattern: ".*\\S.*" });
  const [list, problem] = [h("div.stack.tag-rows"), h("div")];
  const rows = new Set();
  const editable = (tags) => Object.entries(tags).filter(([key]) => !key.startsWith(RESERVED));

  function addRow([key, value] = ["", ""]) {
    const row = {
      key: h("input", { value: key, placeholder: "Key", "aria-label": "Tag key", oninput: check }),
      value: h("input", {
        value,
        placeholder: "Value",
        "aria-label": "Tag value",
        maxlength: 256,
        oninput: check,
      }),
    };
    const remove = iconButton("close", "Remove tag", () => {
      rows.delete(row);
      element.remove();
      check();
      add.focus();
    });
    const element = h("div.row", row.key, row.value, remove);
    rows.add(row);
    list.append(element);
    check();
    return row;
  }

  /** A row that is left blank is no tag, and no fault. */
  function typed() {
    return [...rows].filter((row) => row.key.value.trim() || row.value.value);
  }

  function check() {
    const seen = new Set();
    for (const row of rows) row.key.setCustomValidity("");
    for (const { key } of typed()) {
      key.setCustomValidity(faultOf(key.value.trim(), seen));
      seen.add(key.value.trim());
    }
    add.disabled = rows.size >= MAX_TAGS;
  }

  async function save() {
    const [before, after] = [
      new Map(editable(job.tags)),
      new Map(typed().map((row) => [row.key.value.trim(), row.value.value])),
    ];
    try {
      // Only what was edited is changed, so that a tag that a program has set meanwhile stays.
      const tags = new Map(editable((await get(`jobs/${job.id}`)).tags));
      for (const key of before.keys()) if (!after.has(key)) tags.delete(key);
      for (const [key, value] of after) if (before.get(key) !== value) tags.set(key, value);
      const json = {
        name: name.value === job.name ? null : name.value,
        tags: Object.fromEntries(tags),
      };
      const saved = await (await send("PATCH", `jobs/${job.id}`, { json })).json();
      modal.close();
      onSaved(saved);
    } catch (error) {
      const title = error.status ? "Nothing was changed" : "The save is not confirmed";
      fill(problem, notice("bad", title, h("p", error.message)));
    }
  }

  const add = h(
    "button",
    { type: "button", onclick: () => addRow().key.focus() },
    icon("plus"),
    "Add a tag",
  );
  editable(job.tags).forEach((tag) => addRow(tag));
  const body = [
    h("label.field", h("span", "Name"), name),
    h("fieldset.tags", h("legend", "Tags"), list, add),
    problem,
  ];
  const modal = dialog("Name and tags", body, action(save), h("button.primary", "Save"));
}

function faultOf(key, seen) {
  if (!/^[\w./-]{1,64}$/.test(key)) return "A key has 1 to 64 of A-Z, a-z, 0-9 and _ . / -";
  if (key.startsWith(RESERVED)) return `Keys that begin with “${RESERVED}” are reserved.`;
  return seen.has(key) ? "Another tag has this key." : "";
}
