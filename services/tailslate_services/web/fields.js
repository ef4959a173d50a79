// Builds a form field for one property of a JSON Schema.

import { h } from "./dom.js";
import { title } from "./format.js";

/** Its `read` gives the typed value, or null for a blank, and throws on JSON that is not valid. */
export function field(name, property, value = property.default) {
  const options = property.anyOf ?? [property];
  const schema = { ...options.find((each) => each.type !== "null"), ...property };
  const optional = options.some((each) => each.type === "null");
  const label = property.label ?? title(name.replace(/_s$/, " (seconds)"));
  const [input, read] = control(schema, value, optional, label);
  input.name = name;
  const hint = schema.description && h("small", schema.description.replaceAll("`", ""));
  const element =
    schema.type === "boolean"
      ? h("label.check", input, h("span", label, hint))
      : h("label.field", h("span", label), input, hint);
  return { name, element, read };
}

function control(schema, value, optional, label) {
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
    const bounds = {
      min: schema.minimum,
      max: schema.maximum,
      step: type === "integer" ? 1 : "any",
    };
    const input = h("input", {
      type: "number",
      value,
      placeholder,
      required: !optional,
      ...bounds,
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
  const area = h("textarea.mono", { rows: 2, placeholder: "JSON" }, JSON.stringify(value));
  const parse = () => {
    try {
      return JSON.parse(area.value || "null");
    } catch {
      throw new Error(`${label} is not valid JSON.`);
    }
  };
  return [area, parse];
}
