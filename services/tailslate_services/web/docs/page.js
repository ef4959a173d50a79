// The page at /docs, which shows the OpenAPI document.

import { get, persist } from "../api.js";
import { fill, h } from "../dom.js";
import { title } from "../format.js";
import { applyTheme, themeButton } from "../theme.js";
import { empty } from "../widgets.js";
import { prose } from "./prose.js";
import { routeSection, routeTitle } from "./routes.js";
import { schemaSection } from "./schemas.js";

const root = document.querySelector("main > .page");

function show({ info, paths, components: { schemas } }) {
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  const groups = [...Map.groupBy(routes, (route) => route.tags[0])];
  const link = (route) => h("li", h("a", { href: `#${route.operationId}` }, routeTitle(route)));
  const contents = h(
    "nav.contents",
    { "aria-label": "Routes" },
    groups.map(([tag, members]) => [h("strong", title(tag)), h("ul", members.map(link))]),
    h("a", { href: "#objects" }, h("strong", "Objects")),
  );
  const introduction = h(
    "div.stack.introduction",
    h("h1", "The REST API"),
    h("p.soft", `Version ${info.version} · `, h("a", { href: "openapi.json" }, "openapi.json")),
    prose(info.description),
  );
  const reference = h(
    "div.stack",
    groups.map(([tag, members]) => [h("h2", title(tag)), members.map(routeSection)]),
    h("h2", { id: "objects" }, "Objects"),
    Object.keys(schemas)
      .sort()
      .map((name) => schemaSection(name, schemas[name])),
  );
  fill(root, h("div.docs", introduction, contents, reference));
  reveal();
}

/** Unfolds what the URL points to. */
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.matches("details")) target.open = true;
  target?.scrollIntoView();
}

function showFailure({ message }) {
  fill(root, empty("alert", "This page could not be loaded", message));
}

applyTheme();
fill(document.getElementById("tools"), themeButton());
addEventListener("hashchange", reveal);
persist(() => get("../openapi.json"), null, showFailure).then(show, showFailure);
