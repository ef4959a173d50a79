// A step chart of whole numbers over time. The first series is a line, and the last is filled.

import { fill, h, svg } from "../dom.js";
import { count, timeOfDay } from "../format.js";

// The scaler missed its turns if two samples are this many intervals apart, plus a slow turn's time.
const GAP_INTERVALS = 3;
const SLOW_TURN_MS = 5000;

/** Each series is a pair: the field of the samples to plot, and its label. */
export function chart(series) {
  let [runs, from_ms, to_ms] = [[], 0, 0];
  let pointedAt = null;
  const [legend, scale, times] = [h("div.row.legend"), h("div.scale"), h("div.times")];
  const plot = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" });
  const cursor = h("i.cursor", { hidden: true });
  const point = (share) => {
    pointedAt = share;
    showLegend();
  };
  const onpointermove = ({ clientX }) =>
    point((clientX - area.getBoundingClientRect().left) / area.clientWidth);
  const area = h("div.plot", { onpointermove, onpointerleave: () => point(null) }, plot, cursor);

  const x = (at_ms) => (100 * (at_ms - from_ms)) / (to_ms - from_ms || 1);

  function showLegend() {
    const at_ms = from_ms + (pointedAt ?? 1) * (to_ms - from_ms);
    const run = runs.find((each) => each[0].at_ms <= at_ms && at_ms <= each.at(-1).at_ms);
    const sample = run?.findLast((each) => each.at_ms <= at_ms);
    cursor.hidden = pointedAt === null || !runs.length;
    cursor.style.left = `${100 * pointedAt}%`;
    const entry = ([field, name], index) =>
      h(
        "span",
        h(index === series.length - 1 ? "i.swatch" : "i.stroke"),
        ` ${name} `,
        h("strong", sample?.[field] ?? "–"),
      );
    fill(
      legend,
      series.map(entry),
      gaps().length > 0 && h("span", h("i.swatch.gap"), " No data"),
      !cursor.hidden && h("span", `at ${new Date(at_ms).toLocaleTimeString()}`),
    );
  }

  /** The spans between the runs, as pairs of times. */
  function gaps() {
    const edges = [from_ms, ...runs.flatMap((run) => [run[0].at_ms, run.at(-1).at_ms]), to_ms];
    const pairs = Array.from({ length: runs.length + 1 }, (_, i) => edges.slice(2 * i, 2 * i + 2));
    return pairs.filter(([start_ms, end_ms]) => start_ms < end_ms);
  }

  /** If the scaler is not `running`, the chart goes on to the present, with no data. */
  function show({ samples: given, interval_s }, running) {
    const samples = given.map((sample) => ({ ...sample, at_ms: Date.parse(sample.time) }));
    const known = samples.filter((sample) => series.every(([field]) => sample[field] !== null));
    runs = unbroken(known, GAP_INTERVALS * interval_s * 1000 + SLOW_TURN_MS);
    [from_ms, to_ms] = [samples[0]?.at_ms ?? 0, samples.at(-1)?.at_ms ?? 0];
    if (samples.length && !running) to_ms = Math.max(to_ms, Date.now());
    showLegend();

    const most = Math.max(0, ...known.flatMap((sample) => series.map(([field]) => sample[field])));
    const top = ceiling(most);
    const steps = (run, field) =>
      run.map((sample) => `H${x(sample.at_ms)}V${100 - (100 * sample[field]) / top}`).join("");
    const [[line, name], [filled]] = [series[0], series.at(-1)];
    const missing = gaps().length ? `, with ${count(gaps().length, "gap")}` : "";
    plot.ariaLabel = `${name} over time, at most ${most}${missing}`;
    fill(
      plot,
      gaps().map(([start_ms, end_ms]) =>
        svg("rect.gap", { x: x(start_ms), width: x(end_ms) - x(start_ms), height: 100 }),
      ),
      svg("path.grid", { d: "M0 0H100M0 50H100M0 100H100" }),
      runs.map((run) => [
        svg("path.area", { d: `M${x(run[0].at_ms)} 100${steps(run, filled)}V100Z` }),
        svg("path.line", {
          d: `M${x(run[0].at_ms)} ${100 - (100 * run[0][line]) / top}${steps(run, line)}`,
        }),
      ]),
    );
    fill(
      scale,
      [top, top / 2, 0].map((value) => h("span", value.toLocaleString("en"))),
    );
    const ends = from_ms < to_ms ? [from_ms, to_ms].map(when) : ["No history yet"];
    fill(
      times,
      ends.map((text) => h("span", text)),
    );
  }

  return { element: h("div.chart", legend, scale, area, times), show };
}

/** The time of day, with the date unless that is today. */
export function when(time) {
  const date = new Date(time);
  if (date.toDateString() === new Date().toDateString()) return timeOfDay(date);
  return `${date.toLocaleDateString([], { month: "short", day: "numeric" })} ${timeOfDay(date)}`;
}

/** Splits the samples wherever two are further apart than `gap_ms`. */
function unbroken(samples, gap_ms) {
  const runs = [];
  for (const sample of samples) {
    if (sample.at_ms - runs.at(-1)?.at(-1).at_ms <= gap_ms) runs.at(-1).push(sample);
    else runs.push([sample]);
  }
  return runs;
}

/** The top of the axis: a round, even number of at least `value`. */
function ceiling(value) {
  const unit = value <= 20 ? 2 : 10 ** Math.floor(Math.log10(value));
  return Math.max(2, Math.ceil(value / unit) * unit);
}
