// The dialog that edits a pool's policy and resources.

import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { field } from "../fields.js";
import { action, dialog, notice, toast } from "../widgets.js";

const number = (label, description) => ({ type: "number", label, description });
const optional = (label, description, placeholder = "Off") => {
  return { anyOf: [{ type: "number" }, { type: "null" }], label, description, placeholder };
};

// The fields have no bounds here. The API checks them, and names any field that is out of range.
const SIZE = {
  minimum: { type: "integer", minimum: 0, description: "With 0, an idle pool stops." },
  maximum: { type: "integer", minimum: 0 },
  target_utilization: number("Target utilization", "The share of its time at work."),
  stabilization_s: number("Stabilization (s)", "How long it waits to shrink."),
  drain_s: number("Drain (s)", "The time to clear a backlog."),
  ratio: optional("Ratio", "Workers for each replica.", "As measured"),
};
const TUNING = {
  target_cpu: optional("Target CPU", "A share of the CPU reserved."),
  target_memory: optional("Target memory", "A share of the limit."),
  target_requests: optional("Target requests", "Waiting, for each member."),
  tolerance: number("Tolerance", "A smaller change is not made."),
  max_growth: number("Largest growth", "A factor, for one decision."),
  max_shrink: number("Largest shrink", "A factor, for one decision."),
  smoothing_s: number("Smoothing (s)", "Arrivals are averaged over it."),
};

export async function editPool(name) {
  const pool = await read(name);
  const fieldsOf = (schemas) =>
    Object.entries(schemas)
      .filter(([key]) => key in pool.policy)
      .map(([key, schema]) => field(key, schema, pool.policy[key]));
  const [size, tuning, resources] = [fieldsOf(SIZE), fieldsOf(TUNING), resourceFields(pool)];
  const grid = (fields) =>
    h(
      "div.field-grid",
      fields.map((each) => each.element),
    );
  const fault = h("div");

  async function put(change) {
    try {
      await send("PUT", `pools/${name}`, { json: await change() });
      modal.close();
      toast("Pool saved");
    } catch (error) {
      fill(fault, notice("bad", "Not saved", h("p", error.message)));
    }
  }

  async function edits() {
    // Apply only this form's changes to the current settings, to keep another operator's edits.
    const now = await read(name);
    const [policy, asked] = [
      changes([...size, ...tuning], pool.policy),
      changes(resources, pool.resources),
    ];
    return {
      policy: { ...now.overrides, ...policy },
      resources: Object.keys(asked).length ? { ...now.resources, ...asked } : undefined,
    };
  }

  const reset = h(
    "button.quiet.apart",
    { type: "button", onclick: action(() => put(() => ({ policy: {} }))) },
    "Reset policy",
  );
  const body = [
    grid(size),
    h("details", h("summary", "Targets and steps"), grid(tuning)),
    h("h3", "Resources for each member"),
    resources.length
      ? grid(resources)
      : h(
          "p.soft",
          "Members are processes on this machine, so they have no resources or nodes of their own.",
        ),
    fault,
  ];
  const modal = dialog(
    `Edit the ${name} pool`,
    body,
    action(() => put(edits)),
    h("button.primary", "Save"),
    reset,
  );
  modal.classList.add("wide");
  await new Promise((resolve) => modal.addEventListener("close", resolve));
}

async function read(name) {
  return (await get("pools")).pools.find((pool) => pool.name === name);
}

function resourceFields({ resources, deployed, limits }) {
  if (!("cpu" in limits)) return [];
  const blank = (key) => (deployed[key] ? `As deployed: ${deployed[key]}` : "As deployed");
  const schemas = {
    cpu: optional("CPU", `Cores, up to ${limits.cpu}.`, blank("cpu")),
    memory: {
      type: "string",
      description: `Such as 512Mi, up to ${limits.memory}.`,
      placeholder: blank("memory"),
    },
    nodes: {
      anyOf: [{ enum: ["dedicated", "shared"] }, { type: "null" }],
      description: "Dedicated: the pool's own only.",
      placeholder: blank("nodes"),
    },
  };
  return Object.entries(schemas).map(([key, schema]) => field(key, schema, resources[key]));
}

function changes(fields, before) {
  const values = fields.map((each) => [each.name, each.read()]);
  return Object.fromEntries(values.filter(([key, value]) => value !== (before[key] ?? null)));
}
