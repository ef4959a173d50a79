// The models: their versions, their conversions' checks, and where they are ready.

import { get, poll } from "../api.js";
import { fill, h } from "../dom.js";
import { sentence } from "../format.js";
import { badge, cardHead, heading, notice } from "../widgets.js";

const REFRESH_MS = 5000;
const RUNTIMES = { tensorrt: "TensorRT", onnxruntime: "ONNX Runtime", fil: "FIL" };

export async function showModels(root, signal) {
  const [trouble, body] = [h("div"), h("div.page")];
  let shown = "";

  async function refresh() {
    const state = await get("models", signal);
    if (JSON.stringify(state) === shown) return;
    shown = JSON.stringify(state);
    const names = [...new Set(state.models.map((model) => model.name))];
    fill(
      body,
      status(state),
      fallenBack(state),
      withoutNvdec(state),
      h(
        "div.models",
        names.map((name) => card(name, state)),
      ),
    );
  }

  await refresh();
  fill(
    root,
    heading(
      "Models",
      "A job keeps the versions that it began with, so a new one changes only later jobs.",
    ),
    trouble,
    body,
  );
  await poll(refresh, REFRESH_MS, signal, (error) => {
    fill(trouble, error && notice("bad", "This list may be out of date", h("p", error.message)));
  });
}

function status({ backend, problem }) {
  if (backend !== "triton") {
    return notice(
      "busy",
      "There is no Triton here",
      h("p", "Each worker fetches a model when a job needs it, and runs it with ONNX Runtime."),
    );
  }
  return (
    problem &&
    notice(
      "warn",
      "No replica is serving models",
      h("p", `${sentence(problem)}. Jobs that need a model wait for it.`),
    )
  );
}

function fallenBack({ replicas }) {
  const slow = replicas.flatMap(({ models }) =>
    models.filter(({ execution }) => isSlow(execution)),
  );
  const names = [...new Set(slow.map((model) => model.name))];
  return (
    names.length > 0 &&
    notice(
      "warn",
      "A GPU replica runs models on its CPU",
      h("p", `Jobs that use ${names.join(", ")} are slow there. Each model's card says why.`),
    )
  );
}

function withoutNvdec({ nvdec_problems }) {
  const causes = Object.entries(nvdec_problems);
  return (
    causes.length > 0 &&
    notice(
      "warn",
      "A GPU worker decodes video on its CPU",
      ...causes.map(([worker, cause]) => h("p", `${worker}: ${cause}.`)),
    )
  );
}

function isSlow(execution) {
  return execution?.device === "cpu" && execution.fallbacks.length > 0;
}

function describe({ runtime, device, precision }) {
  const name = RUNTIMES[runtime] ?? sentence(runtime);
  return [name, precision && `in ${precision}`, device && `on the ${device.toUpperCase()}`]
    .filter(Boolean)
    .join(" ");
}

function card(name, { backend, models, replicas }) {
  const mine = models.filter((model) => model.name === name);
  const [{ versions, conversions }] = mine;
  const served = mine.filter((model) => model.ready).map((model) => model.version);
  const numbers = [...new Set([...versions, ...mine].map((each) => each.version))].sort(
    (a, b) => b - a,
  );
  const readiness = served.length
    ? badge("Ready", "good")
    : backend === "triton"
      ? badge("Not served", "warn")
      : badge("On demand");

  const version = (number) => {
    const { precision, note } = versions.find((each) => each.version === number) ?? {};
    const words = h("span.grow", h("strong", `Version ${number}`), note && h("small", note));
    return h(
      "li",
      words,
      precision && badge(precision),
      served.includes(number) && badge("Served", "good"),
    );
  };
  const check = ({ precision, passed }) =>
    h(
      "li",
      h("span.grow", precision),
      passed === null
        ? badge("Not checked")
        : passed
          ? badge("Passed", "good")
          : badge("Failed", "bad"),
    );
  const unconverted = h(
    "li.soft",
    h("span", "None yet. ", h("code", "tailslate models convert"), " makes one."),
  );

  return h(
    "section.card",
    { "aria-label": name, style: { gridRow: `span ${replicas.length ? 4 : 3}` } },
    cardHead(name, readiness),
    part("Versions", numbers.map(version)),
    part(
      "Conversions, checked against the original",
      conversions.length ? conversions.map(check) : unconverted,
    ),
    replicas.length > 0 &&
      part(
        "Replicas",
        replicas.map((replica) => onReplica(name, replica)),
      ),
  );
}

function onReplica(name, { replica, problem, models }) {
  const loaded = models.filter((model) => model.name === name);
  const faults = [problem, ...loaded.map(({ state }) => state !== "ready" && state)].filter(
    Boolean,
  );
  const states = loaded.map(({ version, state, execution }) =>
    state !== "ready"
      ? badge(`v${version} not ready`, "warn")
      : isSlow(execution)
        ? badge(`v${version} on the CPU`, "warn")
        : badge(`v${version} ready`, "good"),
  );
  const running = loaded
    .filter(({ execution }) => execution)
    .flatMap(({ version, execution }) => [
      `v${version}: ${describe(execution)}`,
      ...execution.fallbacks.map(sentence),
    ]);
  const words = h(
    "span.grow.mono",
    replica,
    running.map((line) => h("small", line)),
    faults.map((fault) => h("small", sentence(fault))),
  );
  return h(
    "li",
    words,
    problem ? badge("Not answering", "bad") : states.length ? states : badge("Not loaded"),
  );
}

function part(name, items) {
  return h("div.inset.part", h("h3", name), h("ul", items));
}
