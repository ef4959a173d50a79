// The two pools: their sizes over time, what they cost, and why the scaler chose them.

import { get, poll } from "../api.js";
import { fill, h } from "../dom.js";
import { ago, decimal, percent, sentence, title } from "../format.js";
import { action, badge, cardHead, empty, heading, notice, table } from "../widgets.js";
import { chart, when } from "./chart.js";
import { editPool } from "./form.js";

const REFRESH_MS = 3000;

export async function showPools(root, signal) {
  const [alerts, figures, log] = [
    h("div.stack"),
    h("dl.figures"),
    h("div.log", { tabindex: 0, role: "region", "aria-label": "Decisions" }),
  ];
  const cards = ["workers", "triton"].map((name) => poolCard(name, refresh, signal));
  const backlog = chart([["backlog", "Unfinished tasks"]]);
  const trouble = h("div");
  let alerted = "";

  async function refresh() {
    const [state, history] = await Promise.all([
      get("pools", signal),
      get("pools/history", signal),
    ]);
    const warnings = scalerNotices(state.scaler);
    const words = warnings.map((each) => each.textContent).join();
    // Replace the alerts only when they change, or a screen reader would repeat them.
    if (words !== alerted) fill(alerts, warnings);
    alerted = words;
    fill(figures, tiles(state));
    for (const card of cards) card.show(state, history);
    backlog.show(history, state.scaler?.running);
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

function poolCard(name, refresh, signal) {
  const [summary, sizes] = [
    h("div"),
    chart([
      [name, "Asked for"],
      [`${name}_ready`, "Ready"],
    ]),
  ];
  const onclick = action(() => editPool(name, signal).then(refresh));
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
    show(state, history) {
      const pool = state.pools.find((each) => each.name === name);
      const { ready, size, starting, unresponsive, reason, policy, resources, deployed } = pool;
      const running = state.scaler?.running;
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
          h(
            "span.grow.size",
            h("strong.figure", running ? ready : "–"),
            h("span.soft", running ? ` of ${size} ready` : " size unknown"),
          ),
          running && [
            starting > 0 && badge(`${starting} starting`, "busy"),
            unresponsive > 0 && badge(`${unresponsive} not answering`, "bad"),
            state.bottleneck === name && badge("Bottleneck", "warn"),
          ],
          badge(terms.filter(Boolean).join(" · ")),
        ),
        running && h("p.soft", `${sentence(reason)}.`),
      );
      sizes.show(history, running);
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
        h(
          "p",
          `Its last report was ${ago(reported_at)}. The present sizes and backlog are unknown.`,
        ),
      ),
    error &&
      notice(
        present ? "bad" : "warn",
        present ? "The scaler has an error" : `The scaler had an error ${ago(error.time)}`,
        h("p", sentence(error.message)),
      ),
  ].filter(Boolean);
}

function tiles(state) {
  const { scaler, ratio, pools } = state;
  // A stopped scaler's measurements still hold, but not what it last saw of the present.
  const { backlog, bottleneck, cost_per_hour } = scaler?.running ? state : {};
  const pinned = pools.some((pool) => pool.policy.ratio);
  const tile = (name, value, note) =>
    h("div.card", h("dt", name), h("dd.figure", value ?? "–"), h("dd.soft", note));
  const unknown = "Not known at present";
  return [
    tile("Backlog", backlog?.toLocaleString("en"), backlog == null ? unknown : "Unfinished tasks"),
    tile(
      pinned ? "Pinned ratio" : "Measured ratio",
      ratio && `${decimal(ratio)} : 1`,
      ratio
        ? `Workers for each replica${pinned ? "" : ", when Triton last worked"}`
        : "Known once Triton has worked",
    ),
    backlog == null
      ? tile("Bottleneck", null, unknown)
      : tile(
          "Bottleneck",
          title(bottleneck ?? "none"),
          bottleneck ? "Tasks wait for this pool" : "No task is waiting",
        ),
    tile("Cost an hour", money(cost_per_hour), scaler?.running ? saving(state) : unknown),
    tile("Cost a video hour", money(state.busy_cost_per_video_hour), videoHour(state)),
  ];
}

function money(amount) {
  return amount?.toFixed(amount > 0 && amount < 0.1 ? 4 : 2);
}

function videoHour({ video_hour: hour, cost_per_video_hour: paid }) {
  if (!hour) return "Measured when a job succeeds";
  const [workers, triton] = [hour.worker_seconds, hour.replica_seconds].map((s) => decimal(s, 0));
  const idle = paid === null ? "" : ` With idle and starting time: ${money(paid)}.`;
  return `Busy time only: ${workers} s of a worker, ${triton} s of a replica.${idle}`;
}

function saving({ cost_per_hour: ours, coupled_cost_per_hour: coupled }) {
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
      h("td.soft.mono", { title: new Date(time).toLocaleString() }, when(time)),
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
