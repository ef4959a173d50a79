// One route: its scope, parameters, body and answers, and its example as a curl command.

import { h } from "../dom.js";
import { badge } from "../widgets.js";
import { codeBlock, inline, prose } from "./prose.js";
import { fieldList, typeOf } from "./schemas.js";

const TONES = { read: "good", submit: "busy", admin: "warn" };

export function routeTitle({ method, path }) {
  return h("code", h("b", method.toUpperCase()), ` ${path}`);
}

export function routeSection(route) {
  const { parameters = [], requestBody, responses } = route;
  const scope = route.security?.[0].key[0];
  const fields = parameters.map((each) => ({ ...each, note: each.in }));
  const answers = Object.entries(responses).map(([status, { description, content }]) =>
    h(
      "li",
      h("strong", status),
      " ",
      status < "300" && content ? bodies(content) : inline(description),
    ),
  );
  const example = Object.values(responses)
    .flatMap(({ content = {} }) => Object.values(content))
    .find((body) => "example" in body)?.example;
  return h(
    "details.card",
    { id: route.operationId },
    h(
      "summary",
      routeTitle(route),
      h("span.soft.grow", route.summary),
      badge(scope ?? "no key", TONES[scope]),
    ),
    h(
      "div.stack.inset",
      prose(route.description),
      fields.length > 0 && [h("h3", "Parameters"), fieldList(fields)],
      requestBody && [h("h3", "Body"), h("p", bodies(requestBody.content))],
      h("h3", "Answers"),
      h("ul.answers", answers),
      h("h3", "Example"),
      codeBlock(curl(route, scope)),
      example &&
        codeBlock(typeof example === "string" ? example : JSON.stringify(example, null, 2)),
    ),
  );
}

function bodies(content) {
  return Object.entries(content).map(([mediaType, { schema }], index) => [
    index > 0 && ", or ",
    h("code", mediaType),
    (schema?.$ref || schema?.anyOf) && [": ", typeOf(schema)],
  ]);
}

function curl({ method, path, parameters = [], requestBody, responses }, scope) {
  const quoted = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
  const given = (place) =>
    parameters
      .filter((each) => each.in === place && ("example" in each || each.required))
      .map(({ name, example }) => [name, example ?? name.toUpperCase()]);
  const filled = given("path").reduce((to, [name, value]) => to.replace(`{${name}}`, value), path);
  const url = new URL(`.${filled}`, location);
  url.search = new URLSearchParams(given("query"));
  const body = requestBody?.content["application/json"]?.example;
  const content = Object.values(responses[200]?.content ?? {})[0];
  const start = method === "get" ? "curl" : `curl -X ${method.toUpperCase()}`;
  return [
    `${start} ${quoted(url.href)}`,
    scope && '-H "Authorization: Bearer $KEY"',
    ...given("header").map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
    body && "-H 'Content-Type: application/json'",
    body && `-d ${quoted(JSON.stringify(body, null, 2).replaceAll("\n", "\n  "))}`,
    content?.schema?.format === "binary" && "-o FILE",
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}
