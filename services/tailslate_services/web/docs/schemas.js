// A JSON Schema as a list of fields, each with its type, range and default.

import { h } from "../dom.js";
import { range } from "../fields.js";
import { inline, prose } from "./prose.js";

export function schemaSection(name, schema) {
  const fields = Object.entries(schema.properties ?? {}).map(([field, inner]) => ({
    name: field,
    schema: inner,
    required: schema.additionalProperties === false && schema.required?.includes(field),
  }));
  return h(
    "details.card",
    { id: name },
    h("summary", h("code", name)),
    h(
      "div.stack.inset",
      prose(schema.description),
      fields.length ? fieldList(fields) : h("p", typeOf(schema)),
    ),
  );
}

export function fieldList(fields) {
  const row = ({ name, schema, required, note, description = schema.description }) => {
    const usual = JSON.stringify(schema.default);
    const facts = [
      note && `in the ${note}`,
      required && "required",
      ![undefined, "null", '""', "[]", "{}"].includes(usual) && `default ${usual}`,
    ];
    const about = h(
      "small",
      typeOf(schema),
      facts.map((fact) => fact && ` · ${fact}`),
    );
    return h(
      "div",
      h("dt", h("code", name)),
      h("dd", about, description && h("p", inline(description))),
    );
  };
  return h("dl.fields", fields.map(row));
}

export function typeOf(schema) {
  const either = (parts) => parts.map((part, index) => [index > 0 && " or ", part]);
  const { $ref, type, items, additionalProperties: values } = schema;
  const [options, constants] = [schema.anyOf ?? schema.oneOf, schema.enum ?? schema.const];
  if ($ref) {
    const name = $ref.split("/").at(-1);
    return h("a", { href: `#${name}` }, name);
  }
  if (options) return either(options.map(typeOf));
  if (constants) return either([constants].flat().map((value) => h("code", value)));
  if (items) return ["list of ", typeOf(items)];
  if (values?.type || values?.$ref) return ["object of ", typeOf(values)];
  return `${schema.format ?? type ?? "any JSON"} ${range(schema)}`.trim();
}
