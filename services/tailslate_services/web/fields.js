// Builds a form field for one property of a JSON Schema.

import { h, uniqueId } from "./dom.js";
import { title } from "./format.js";

/** Its `read` gives the typed value, or null for a blank. A bad value stops the form's submission. */
export function field(name, property, value = property.default) {
  const options = property.anyOf ?? [property];
  const schema = { ...options.find((each) => each.type !== "null"), ...property };
  const optional = options.some((each) => each.type === "null");
  const label = property.label ?? title(name.replace(/_s$/, " (seconds)"));
  const [input, read] = control(schema, value, optional);
  Object.assign(input, { name, id: uniqueId() });
  const hint =
    schema.description && h("small", { id: uniqueId() }, schema.description.replaceAll("`", ""));
  if (hint) input.setAttribute("aria-describedby", hint.id);
  const element =
    schema.type === "boolean"
      ? h("label.check", input, h("span", label, hint))
      : h("div.field", h("label", { for: input.id }, label), input, hint);
  return { name, label, input, element, read };
}

/** A schema's bounds in words, such as "from 0 to 1". Empty if it has none. */
export function range({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }) {
  const words = (before, bound) =>
    bound != null && `${before} ${bound.toLocaleString("en", { maximumFractionDigits: 9 })}`;
  if (minimum != null && maximum != null)
    return `${words("from", minimum)} ${words("to", maximum)}`;
  const low = words("above", exclusiveMinimum) || words("no less than", minimum);
  const high = words("below", exclusiveMaximum) || words("no more than", maximum);
  return [low, high].filter(Boolean).join(" and ");
}

function control(schema, value, optional) {
  const { type, placeholder } = schema;
  if (type === "boolean") {
    const box = h("input", { type: "checkbox", checked: value === true });
    return [box, () => box.checked];
  }
  if (schema.enum) {
    const choices = optional || value == null ? [null, ...schema.enum] : schema.enum;
    const name = (choice) => (choice === null ? (placeholder ?? "Default") : title(String(choice)));
    const select = h(
      "select",
      choices.map((c) => h("option", { selected: c === value }, name(c))),
    );
    return [select, () => choices[select.selectedIndex]];
  }
  if (type === "number" || type === "integer") {
    const asked = [type === "integer" ? "a whole number" : "a number", range(schema)];
    const rule = `Enter ${asked.join(" ").trim()}${optional ? ", or leave it empty" : ""}.`;
    // HTML has no exclusive bounds.
    const oninput = () => {
      const { valueAsNumber: typed } = input;
      const isOutside = typed <= schema.exclusiveMinimum || typed >= schema.exclusiveMaximum;
      input.setCustomValidity(isOutside ? rule : "");
    };
    const input = h("input", {
      type: "number",
      value,
      placeholder,
      required: !optional,
      min: schema.minimum,
      max: schema.maximum,
      step: type === "integer" ? 1 : "any",
      "data-rule": rule,
      oninput,
    });
    return [input, () => (input.value === "" ? null : input.valueAsNumber)];
  }
  if (type === "string") {
    const input = h("input", { value, placeholder });
    return [input, () => input.value.trim() || null];
  }
  if (type === "array" && schema.items?.type === "string") {
    const area = h("textarea", { rows: 2, placeholder: "One on each line" }, value?.join("\n"));
    return [
      area,
      () =>
        area.value
          .split("\n")
          .map((line) => line.trim())
          .filter(Boolean),
    ];
  }
  const parse = () => JSON.parse(area.value || "null");
  const oninput = () => {
    try {
      parse();
      area.setCustomValidity("");
    } catch {
      area.setCustomValidity("Enter valid JSON.");
    }
  };
  const area = h("textarea.mono", { rows: 2, placeholder: "JSON", oninput }, JSON.stringify(value));
  return [area, parse];
}
