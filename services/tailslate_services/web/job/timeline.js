// The timeline: zooming, scrubbing, and dragging the selected marker's boundaries.

import { fill, h } from "../dom.js";
import { cardHead, iconButton, toast } from "../widgets.js";
import { blocks, curve, packed, ticks } from "./lanes.js";
import { addableTypes } from "./markers.js";
import { typeOf } from "./types.js";

const MAX_FRAME_PX = 16;
// Browsers lay out nothing wider than about 17 million pixels.
const MAX_SHEET_PX = 8e6;
const DRAG_THRESHOLD_PX = 3;

export function timeline(view) {
  const { draft, player, watch, signal } = view;
  const { time } = draft;
  let zoom = 1;
  let followed = null;

  const ruler = h("div.ruler", {
    tabindex: 0,
    role: "slider",
    "aria-label": "Playhead",
    "aria-valuemin": 0,
    "aria-valuemax": time.duration_s,
    onpointerdown: (event) => {
      player.seek(timeAt(event.clientX));
      drag(event, (at_s) => player.seek(at_s));
    },
  });
  const lanes = draft.job.pipelines.map((name) => {
    const points = draft.result.curves[name];
    const element = h("div.lane", { "data-pipeline": name, onclick: choose });
    const score =
      points?.length > 1 &&
      h("div.lane.score", { onclick: choose }, curve(points, time.duration_s));
    return { name, element, score, label: h("div", name), rows: [] };
  });
  const handles = ["start_s", "end_s"].map(handle);
  const playhead = h("div.playhead");
  const sheet = h(
    "div.sheet",
    ruler,
    lanes.map((lane) => [lane.element, lane.score]),
    handles,
    playhead,
  );
  const viewport = h("div.viewport", { onscroll: draw, onwheel, tabindex: -1 }, sheet);
  const names = h(
    "div.lane-names",
    lanes.map((lane) => [lane.label, lane.score && h("div.score", "score")]),
  );

  const pxPerS = () => (zoom * viewport.clientWidth) / time.duration_s;
  const timeAt = (x) => (x - sheet.getBoundingClientRect().left) / pxPerS();
  const place = (at_s) => `${(100 * at_s) / time.duration_s}%`;

  function choose(event) {
    const marker = event.target.closest(".block")?.marker;
    player.seek(timeAt(event.clientX));
    if (marker) draft.select(marker);
  }

  function drag({ currentTarget: element, pointerId, clientX }, onMove) {
    let moves = 0;
    element.setPointerCapture(pointerId);
    element.onpointermove = (event) => {
      if (moves || Math.abs(event.clientX - clientX) >= DRAG_THRESHOLD_PX)
        onMove(timeAt(event.clientX), moves++ > 0);
    };
    element.onlostpointercapture = () => (element.onpointermove = null);
  }

  function handle(edge) {
    const move = (at_s, continues) => {
      draft.move(edge, at_s, continues);
      player.seek(draft.selected[edge]);
    };
    const onpointerdown = (event) => {
      const grip_s = timeAt(event.clientX) - draft.selected[edge];
      drag(event, (at_s, continues) => move(at_s - grip_s, continues));
    };
    const onkeydown = (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      move(
        time.step(draft.selected[edge], direction * (event.shiftKey ? Math.round(time.rate) : 1)),
      );
    };
    const slider = {
      role: "slider",
      tabindex: 0,
      "aria-valuemin": 0,
      "aria-valuemax": time.duration_s,
    };
    const label = edge === "start_s" ? "Start boundary" : "End boundary";
    return h("div.handle", {
      ...slider,
      "aria-label": label,
      "data-edge": edge,
      onpointerdown,
      onkeydown,
    });
  }

  function onwheel(event) {
    if (!event.ctrlKey && !event.metaKey) return; // A touchpad pinch also sets ctrlKey.
    event.preventDefault();
    zoomBy(Math.exp(-Math.max(-50, Math.min(50, event.deltaY)) / 100), timeAt(event.clientX));
  }

  /** Zooms around a time, which keeps its place on the screen. */
  function zoomBy(factor, about_s = player.at_s) {
    const offset = Math.max(
      0,
      Math.min(viewport.clientWidth, about_s * pxPerS() - viewport.scrollLeft),
    );
    const widest = Math.min(MAX_SHEET_PX, time.duration_s * time.rate * MAX_FRAME_PX);
    zoom = Math.max(1, Math.min(widest / viewport.clientWidth, zoom * factor));
    sheet.style.width = `${100 * zoom}%`;
    viewport.scrollLeft = about_s * pxPerS() - offset;
    draw();
  }

  function draw() {
    if (!viewport.clientWidth) return;
    const [scale, { selected }] = [pxPerS(), draft];
    const from_s = Math.max(0, viewport.scrollLeft - viewport.clientWidth / 2) / scale;
    const visible = {
      from_s,
      to_s: Math.min(time.duration_s, from_s + (2 * viewport.clientWidth) / scale),
      pxPerS: scale,
    };
    fill(ruler, ticks(visible));
    for (const { element, label, rows } of lanes) {
      fill(
        element,
        rows.map((row) => h("div.track", blocks(row, selected, visible))),
      );
      for (const each of [element, label]) each.style.setProperty("--rows", rows.length);
    }
    const track = sheet.querySelector("[data-selected]")?.parentElement;
    for (const element of handles) {
      element.hidden = !track;
      if (!track) continue;
      const at_s = selected[element.dataset.edge];
      const top = track.parentElement.offsetTop + track.offsetTop;
      Object.assign(element.style, {
        left: place(at_s),
        top: `${top}px`,
        height: `${track.offsetHeight}px`,
      });
      Object.assign(element, { ariaValueNow: at_s, ariaValueText: time.timecode(at_s) });
    }
  }

  function showPlayhead() {
    const { at_s } = player;
    const x = at_s * pxPerS() - viewport.scrollLeft;
    playhead.style.left = place(at_s);
    Object.assign(ruler, { ariaValueNow: at_s, ariaValueText: time.timecode(at_s) });
    // Follow the playhead, unless the user has scrolled away from it during playback.
    const inView = x >= 0 && x <= viewport.clientWidth;
    if (!inView && (followed || player.video.paused))
      viewport.scrollLeft += x - viewport.clientWidth / 4;
    followed = inView || player.video.paused;
  }

  watch(() => {
    const { shown } = draft;
    for (const lane of lanes)
      lane.rows = packed(shown.filter((marker) => marker.pipeline === lane.name));
    draw();
  });
  player.addEventListener("time", showPlayhead);
  const resizes = new ResizeObserver(() => requestAnimationFrame(draw));
  resizes.observe(viewport);
  signal.addEventListener("abort", () => resizes.disconnect());

  const zooms = h(
    "div.row.tight",
    iconButton("minus", "Zoom out", () => zoomBy(1 / 2)),
    iconButton("plus", "Zoom in", () => zoomBy(2)),
    iconButton("whole", "Show the whole video", () => zoomBy(0)),
  );
  return h(
    "section.card.timeline",
    cardHead("Timeline", addMarkerControl(view), zooms),
    h("div.lanes", names, viewport),
  );
}

function addMarkerControl({ draft, player }) {
  const kinds = draft.job.pipelines.map((name) => [name, addableTypes(name, draft.markers)]);
  const choices = kinds.flatMap(([name, types]) => types.map((type) => [name, type]));
  const select = h(
    "select",
    { "aria-label": "Type of the new marker" },
    kinds.map(([name, types]) =>
      h(
        "optgroup",
        { label: name },
        types.map((type) => h("option", typeOf({ pipeline: name, type }).title)),
      ),
    ),
  );
  const onclick = () => {
    if (draft.add(...choices[select.selectedIndex], player.at_s)) return;
    toast(
      "The playhead is on such a marker already. Change that one, or move the playhead.",
      "warn",
    );
  };
  return h(
    "div.row.joined",
    select,
    h("button", { onclick, title: "Add it at the playhead" }, "Add marker"),
  );
}
