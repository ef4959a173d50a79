// Shows what is wrong with a form's field beside that field, until it is edited.

import { h, uniqueId } from "./dom.js";
import { sentence } from "./format.js";

const notes = new WeakMap();

/** Also unfolds the field, and gives it the focus if it is its form's first faulty one. */
export function showFault(input, message) {
  clearFault(input);
  const note = h("small.fault", { id: uniqueId(), role: "alert" }, message);
  notes.set(input, note);
  (input.closest("label") ?? input).after(note);
  input.ariaInvalid = "true";
  describe(input, (ids) => [...ids, note.id]);
  input.closest("details")?.setAttribute("open", "");
  if ((input.form?.querySelector("[aria-invalid=true]") ?? input) !== input) return;
  input.focus();
  note.scrollIntoView({ block: "nearest" });
}

export function clearFault(input) {
  const note = notes.get(input);
  if (!note) return;
  notes.delete(input);
  note.remove();
  input.ariaInvalid = null;
  describe(input, (ids) => ids.filter((id) => id !== note.id));
}

/**
 * Shows each part of the API's refusal beside the field that it names. `fields` maps the API's path,
 * such as `policy.maximum`, to what `field` returns. Returns whether every part had a field.
 */
export function showRefusal({ status, detail }, fields) {
  if (status !== 422 || !detail) return false;
  const labelOf = (name) => Object.values(fields).find((each) => each.name === name)?.label ?? name;
  const shown = detail.split(/; (?=[\w.]+: )/).map((part) => {
    const [, path = "", fault = ""] = part.match(/^([\w.]+): (?:Value error, )?(.*)/s) ?? [];
    // A rule about several fields is reported for their parent, and quotes the faulty one first.
    const inner = fault.match(/^`(\w+)`/)?.[1];
    const field = fields[path.replace(/\.\d+$/, "")] ?? fields[`${path}.${inner}`];
    const words = fault.replace(/, not \{.*/s, "").replace(/`(\w+)`/g, (_, name) => labelOf(name));
    if (field) showFault(field.input, sentence(words).replace(/\.?$/, "."));
    return field;
  });
  return shown.every(Boolean);
}

/** Replaces the browser's own bubble, which shows one fault at a time and none in a folded field. */
export function showFaultsBesideFields() {
  const oninvalid = (event) => {
    const input = event.target;
    event.preventDefault();
    const rule = !input.validity.customError && input.dataset.rule;
    showFault(input, rule || input.validationMessage);
  };
  addEventListener("invalid", oninvalid, true);
  addEventListener("input", ({ target }) => clearFault(target), true);
  addEventListener("submit", ({ target }) => [...target.elements].forEach(clearFault), true);
}

function describe(input, change) {
  const ids = change(input.getAttribute("aria-describedby")?.split(" ") ?? []);
  if (ids.length) input.setAttribute("aria-describedby", ids.join(" "));
  else input.removeAttribute("aria-describedby");
}
