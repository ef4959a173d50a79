// The two pools: their sizes over time, what they cost, and why the scaler chose them.

import { get, poll } from "../api.js";
import { fill, h } from "../dom.js";
import { ago, count, decimal, percent, sentence, timeOfDay, title } from "../format.js";
import { action, badge, cardHead, empty, heading, notice, table } from "../widgets.js";
import { chart } from "./chart.js";
import { editPool } from "./form.js";

const REFRESH_MS = 3000;

export async function showPools(root, signal) {
  const [alerts, figures, log] = [h("div.stack"), h("dl.figures"), h("div.log", { tabindex: 0 })];
  const cards = ["workers", "triton"].map((name) => poolCard(name, refresh));
  const backlog = chart([["backlog", "Unfinished tasks"]]);
  const trouble = h("div");
  let alerted = "";

  async function refresh() {
    const [state, { samples }] = await Promise.all([
      get("pools", signal),
      get("pools/history", signal),
    ]);
    const warnings = scalerNotices(state.scaler);
    const words = warnings.map((each) => each.textContent).join();
    // Replace the alerts only when they change, or a screen reader would repeat them.
    if (words !== alerted) fill(alerts, warnings);
    alerted = words;
    fill(figures, tiles(state));
    for (const card of cards) card.show(state, samples);
    backlog.show(samples);
    fill(log, decisions(state.decisions));
  }

  await refresh();
  fill(
    root,
    heading(
      "Pools",
      "Workers decode on CPUs, and Triton's replicas run the models. The scaler sizes both.",
    ),
    trouble,
    alerts,
    figures,
    h(
      "div.halves",
      cards.map((card) => card.element),
      h(
        "section.card",
        { "data-series": "backlog" },
        cardHead("Backlog"),
        h("div.inset", backlog.element),
      ),
      h("section.card", cardHead("Decisions"), log),
    ),
  );
  await poll(refresh, REFRESH_MS, signal, (error) => {
    fill(
      trouble,
      error && notice("bad", "These figures may be out of date", h("p", error.message)),
    );
  });
}

function poolCard(name, refresh) {
  const [summary, sizes] = [
    h("div"),
    chart([
      [name, "Asked for"],
      [`${name}_ready`, "Ready"],
    ]),
  ];
  const onclick = action(() => editPool(name).then(refresh));
  const head = cardHead(
    title(name),
    h("button", { onclick, "aria-label": `Edit ${name}` }, "Edit"),
  );
  return {
    element: h(
      "section.card",
      { "data-series": name, "aria-label": title(name) },
      head,
      h("div.inset.stack", summary, sizes.element),
    ),
    show(state, samples) {
      const { ready, size, starting, reason, policy, resources, deployed } = state.pools.find(
        (pool) => pool.name === name,
      );
      const { cpu, memory, nodes } = { ...deployed, ...resources };
      const terms = [
        policy.minimum < policy.maximum
          ? `From ${policy.minimum} to ${policy.maximum}`
          : `Fixed at ${policy.maximum}`,
        cpu && `${cpu} CPU`,
        memory,
        nodes && `${nodes} nodes`,
      ];
      fill(
        summary,
        h(
          "div.row.wrap",
          h("span.grow.size", h("strong.figure", ready), h("span.soft", ` of ${size} ready`)),
          starting > 0 && badge(`${starting} starting`, "busy"),
          state.bottleneck === name && badge("Bottleneck", "warn"),
          badge(terms.filter(Boolean).join(" · ")),
        ),
        h("p.soft", sentence(reason)),
      );
      sizes.show(samples);
    },
  };
}

function scalerNotices(scaler) {
  if (!scaler) {
    return [
      notice(
        "warn",
        "No scaler has run",
        h(
          "p",
          "Policies are kept until one does. ",
          h("code", "tailslate up"),
          " and the Helm chart each run one.",
        ),
      ),
    ];
  }
  const { running, reported_at, last_error: error } = scaler;
  const present = error?.time === reported_at;
  return [
    !running &&
      notice(
        "bad",
        "The scaler has stopped reporting",
        h("p", `Everything here is as it left it ${ago(reported_at)}.`),
      ),
    error &&
      notice(
        present ? "bad" : "warn",
        present ? "The scaler has an error" : `The scaler had an error ${ago(error.time)}`,
        h("p", sentence(error.message)),
      ),
  ].filter(Boolean);
}

function tiles({ backlog, ratio, bottleneck, pools, ...costs }) {
  const money = (amount) => amount?.toFixed(amount > 0 && amount < 0.1 ? 4 : 2);
  const pinned = pools.some((pool) => pool.policy.ratio);
  const hour = costs.video_hour;
  const tile = (name, value, note) =>
    h("div.card", h("dt", name), h("dd.figure", value ?? "–"), h("dd.soft", note));
  return [
    tile("Backlog", backlog?.toLocaleString("en"), "Unfinished tasks"),
    tile(
      pinned ? "Pinned ratio" : "Measured ratio",
      ratio && `${decimal(ratio)} : 1`,
      ratio ? "Workers for each replica" : "Known once Triton has worked",
    ),
    tile(
      "Bottleneck",
      title(bottleneck ?? "none"),
      bottleneck ? "Tasks wait for this pool" : "No task is waiting",
    ),
    tile("Cost an hour", money(costs.cost_per_hour), saving(costs, money)),
    tile(
      "Cost a video hour",
      money(costs.cost_per_video_hour),
      hour
        ? `${count(Math.round(hour.worker_seconds), "worker-second")}, ${Math.round(hour.replica_seconds)} on Triton`
        : "Measured when a job succeeds",
    ),
  ];
}

function saving({ cost_per_hour: ours, coupled_cost_per_hour: coupled }, money) {
  if (ours === null) return "Give the scaler node prices to see costs";
  const less = coupled > ours && h("strong.less", `${percent(1 - ours / coupled)} less`);
  return [less, `${less ? " than" : "Against"} ${money(coupled)} with a GPU for each worker`];
}

function decisions(list) {
  if (!list.length)
    return empty("chip", "No change yet", "Each change of size is listed here with its reason.");
  const row = ({ time, pool, previous_size: from, size, reason }) =>
    h(
      "tr",
      h("td.soft.mono", { title: new Date(time).toLocaleString() }, timeOfDay(time)),
      h(
        "td.mono",
        { "data-series": pool },
        h("i.swatch"),
        ` ${title(pool)} ${from === size ? size : `${from} → ${size}`}`,
      ),
      h("td.soft", sentence(reason)),
    );
  return table(["When", "Change", "Why"], list.map(row));
}
