// What markers are called, and what they mean for a viewer.

import { title } from "../format.js";

/** The types that a person can add, for each built-in pipeline. */
const TYPES = {
  credits: ["end_credits", "extra_scene"],
  cues: ["opening_credits", "black", "color_bars", "slate", "content"],
  shots: ["shot"],
  text: ["text"],
  labels: ["label"],
};

export function addableTypes(pipeline, markers) {
  const found = markers
    .filter((marker) => marker.pipeline === pipeline)
    .map((marker) => marker.type);
  const types = [...new Set([...(TYPES[pipeline] ?? []), ...found])];
  return types.length ? types : [pipeline];
}

export function isCredits({ type }) {
  return type === "end_credits" || type === "extra_scene" || type === "opening_credits";
}

export function words({ attributes: { text, label, role, name } }) {
  return String(text ?? label ?? [role, name].filter(Boolean).join(": "));
}

export function nameOf(marker) {
  return words(marker) || title(marker.type);
}

export function inOrder(markers) {
  return markers.toSorted((a, b) => a.start_s - b.start_s || a.end_s - b.end_s);
}

/** Where "Skip credits" leads from a time, or null outside the credits. It passes over no scene. */
export function skipTarget(markers, at_s, duration_s) {
  const covers = (marker) => marker.start_s <= at_s && at_s < marker.end_s;
  const ending = markers.filter(({ type }) => type === "end_credits" || type === "extra_scene");
  if (ending.some((marker) => marker.type === "extra_scene" && covers(marker))) return null;
  const block = markers.findLast((marker) => isCredits(marker) && covers(marker));
  if (!block) return null;
  const next = block.type === "end_credits" && ending.find((marker) => marker.start_s > at_s);
  if (next?.type === "extra_scene") return { at_s: next.start_s, scene: true };
  return { at_s: block.attributes.final && !next ? duration_s : block.end_s, scene: false };
}
