// A step chart of whole numbers over time. The first series is a line, and the last is filled.

import { fill, h, svg } from "../dom.js";
import { timeOfDay } from "../format.js";

/** Each series is a pair: the field of the samples to plot, and its label. */
export function chart(series) {
  let samples = [];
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

  const ms = (sample) => Date.parse(sample.time);
  const x = (sample) =>
    (100 * (ms(sample) - ms(samples[0]))) / (ms(samples.at(-1)) - ms(samples[0]) || 1);

  function showLegend() {
    const sample =
      pointedAt === null ? samples.at(-1) : samples.findLast((each) => x(each) <= 100 * pointedAt);
    cursor.hidden = pointedAt === null || !sample;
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
      !cursor.hidden && h("span", `at ${new Date(sample.time).toLocaleTimeString()}`),
    );
  }

  function show(given) {
    samples = given;
    showLegend();
    const most = Math.max(
      0,
      ...samples.flatMap((sample) => series.map(([field]) => sample[field] ?? 0)),
    );
    const top = ceiling(most);
    const steps = (field) =>
      samples.map((sample) => `H${x(sample)}V${100 - (100 * (sample[field] ?? 0)) / top}`).join("");
    const [[line], [filled]] = [series[0], series.at(-1)];
    plot.ariaLabel = `${series[0][1]} over time, at most ${most}`;
    fill(
      plot,
      svg("path.grid", { d: "M0 0H100M0 50H100M0 100H100" }),
      samples.length > 1 && [
        svg("path.area", { d: `M0 100${steps(filled)}V100Z` }),
        svg("path.line", { d: `M0 ${100 - (100 * (samples[0][line] ?? 0)) / top}${steps(line)}` }),
      ],
    );
    fill(
      scale,
      [top, top / 2, 0].map((value) => h("span", value.toLocaleString("en"))),
    );
    const ends =
      samples.length > 1
        ? [samples[0], samples.at(-1)].map(({ time }) => timeOfDay(time))
        : ["No history yet"];
    fill(
      times,
      ends.map((text) => h("span", text)),
    );
  }

  return { element: h("div.chart", legend, scale, area, times), show };
}

/** The top of the axis: a round, even number of at least `value`. */
function ceiling(value) {
  const unit = value <= 20 ? 2 : 10 ** Math.floor(Math.log10(value));
  return Math.max(2, Math.ceil(value / unit) * unit);
}
