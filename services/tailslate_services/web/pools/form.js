// The dialog that edits a pool's policy and resources.

import { get, send } from "../api.js";
import { fill, h } from "../dom.js";
import { showFault, showRefusal } from "../faults.js";
import { field, range } from "../fields.js";
import { action, ask, closed, dialog, notice, toast } from "../widgets.js";

// Each field's label, hint and placeholder. Its type and range come from the API's own schema.
const SIZE = {
  minimum: ["Minimum", "With 0, an idle pool stops."],
  maximum: ["Maximum", "With 0, its jobs wait."],
  target_utilization: ["Target utilization", "The share of its time at work."],
  stabilization_s: ["Stabilization (s)", "How long it waits to shrink."],
  drain_s: ["Drain (s)", "The time to clear a backlog."],
  ratio: ["Ratio", "Workers for each replica.", "As measured"],
};
const TUNING = {
  target_cpu: ["Target CPU", "A share of the CPU reserved.", "Off"],
  target_memory: ["Target memory", "A share of the limit.", "Off"],
  target_requests: ["Target requests", "Waiting, for each member.", "Off"],
  tolerance: ["Tolerance", "A smaller change is not made."],
  max_growth: ["Largest growth", "A factor, for one decision."],
  max_shrink: ["Largest shrink", "A factor, for one decision."],
  smoothing_s: ["Smoothing (s)", "Arrivals are averaged over it."],
};
const SCHEMAS = { workers: "WorkerPolicy", triton: "TritonPolicy" };

export async function editPool(name, signal) {
  const [pool, { components }] = await Promise.all([
    read(name, signal),
    get("../openapi.json", signal),
  ]);
  const { properties } = components.schemas[SCHEMAS[name]];
  const [size, tuning] = [SIZE, TUNING].map((words) => policyFields(pool, properties, words));
  const resources = resourceFields(pool);
  const byPath = Object.fromEntries([
    ...[...size, ...tuning].map((each) => [`policy.${each.name}`, each]),
    ...resources.map((each) => [`resources.${each.name}`, each]),
  ]);
  const grid = (fields) =>
    h(
      "div.field-grid",
      fields.map((each) => each.element),
    );
  const trouble = h("div");

  async function put(change, done) {
    fill(trouble);
    try {
      await send("PUT", `pools/${name}`, { json: await change() });
      modal.close();
      toast(done);
    } catch (error) {
      if (showRefusal(error, byPath)) return;
      const title = error.status ? "Not saved" : "The save is not confirmed";
      fill(trouble, notice("bad", title, h("p", error.message)));
      trouble.scrollIntoView({ block: "nearest" });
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

  function save() {
    const [minimum, maximum] = size;
    if (minimum.read() <= maximum.read()) return put(edits, "Pool saved");
    const blamed = minimum.read() === pool.policy.minimum ? maximum : minimum;
    const bounds =
      blamed === minimum
        ? `from 0 to the maximum, ${maximum.read()}`
        : `from the minimum, ${minimum.read()}, to ${pool.limits.size}`;
    showFault(blamed.input, `Enter a whole number ${bounds}.`);
  }

  async function reset() {
    const set = [...size, ...tuning].filter((each) => each.name in pool.overrides);
    const what = set.map(({ label }) => label).join(", ") || "nothing at present";
    const warning = h(
      "p.soft",
      `Every field goes back to its default at once. This changes: ${what}.`,
    );
    if (!(await ask(`Reset the policy of ${name}?`, warning, h("button.danger", "Reset")))) return;
    await put(() => ({ policy: {} }), "Policy reset");
  }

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
    trouble,
  ];
  const modal = dialog(
    `Edit the ${name} pool`,
    body,
    action(save),
    h("button.primary", "Save"),
    h("button.quiet.apart", { type: "button", onclick: action(reset) }, "Reset policy"),
  );
  modal.classList.add("wide");
  await closed(modal);
}

async function read(name, signal) {
  return (await get("pools", signal)).pools.find((pool) => pool.name === name);
}

function policyFields({ policy, overrides, limits }, properties, words) {
  return Object.entries(words)
    .filter(([key]) => key in policy)
    .map(([key, [label, hint, placeholder]]) => {
      const schema = { ...properties[key], label, placeholder, description: hint };
      if (key === "minimum" || key === "maximum") {
        schema.maximum = limits.size;
        schema.description += ` This server allows ${range(schema)}`;
        schema.description +=
          overrides[key] > limits.size ? `, not the ${overrides[key]} set before.` : ".";
      }
      return field(key, schema, policy[key]);
    });
}

function resourceFields({ resources, deployed, limits }) {
  if (!("cpu" in limits)) return [];
  const blank = (key) => (deployed[key] ? `As deployed: ${deployed[key]}` : "As deployed");
  const schemas = {
    cpu: {
      anyOf: [{ type: "number", minimum: 0.001, maximum: limits.cpu }, { type: "null" }],
      label: "CPU",
      description: `Cores, up to ${limits.cpu}.`,
      placeholder: blank("cpu"),
    },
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
