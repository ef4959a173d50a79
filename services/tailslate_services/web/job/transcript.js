// What is said, line by line. It follows the playhead.

import { fill, h } from "../dom.js";
import { clock, count } from "../format.js";
import { cardHead } from "../widgets.js";

export function transcript({ draft, player, watch }) {
  const [total, list] = [h("small"), h("div.lines", { onkeydown })];
  const card = h(
    "section.card.transcript",
    { "aria-label": "Transcript" },
    cardHead("Transcript", total),
    list,
  );
  let [lines, current, tabStop] = [[], null, null];

  function line(marker, index) {
    const onclick = () => {
      draft.select(marker);
      player.seek(marker.start_s);
    };
    const { text, language } = marker.attributes;
    const lang = typeof language === "string" ? language : null;
    return h(
      "button.quiet",
      { onclick, tabindex: -1, "data-key": index },
      h("span.mono.soft", clock(marker.start_s)),
      h("span.grow", { dir: "auto", lang }, String(text ?? "")),
    );
  }

  /** A film has a thousand lines, so they are one stop for Tab, and the arrows move among them. */
  function onkeydown(event) {
    const { previousElementSibling: up, nextElementSibling: down } = event.target;
    if (!["ArrowUp", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    const next = event.key === "ArrowUp" ? up : down;
    if (next) makeTabStop(next).focus();
  }

  function makeTabStop(element) {
    if (tabStop) tabStop.tabIndex = -1;
    return (tabStop = Object.assign(element, { tabIndex: 0 }));
  }

  function follow() {
    const at_s = player.at_s + draft.time.frame_s / 2;
    const index = lines.findLastIndex((marker) => marker.start_s <= at_s);
    const element = lines[index]?.end_s > at_s ? list.children[index] : null;
    if (element === current) return;
    current?.removeAttribute("aria-current");
    if (!(current = element)) return;
    element.ariaCurrent = "true";
    makeTabStop(element);
    // Only the list scrolls, never the page, and not from under a pointer that is choosing a line.
    if (!list.matches(":hover")) list.scrollTop = element.offsetTop - list.clientHeight / 3;
  }

  watch(() => {
    const said = draft.shown.filter((marker) => marker.type === "speech");
    card.hidden = !said.length;
    if (said.length === lines.length && said.every((marker, at) => marker === lines[at])) return;
    lines = said;
    total.textContent = count(lines.length, "line");
    fill(list, lines.map(line));
    if (lines.length) makeTabStop(list.firstElementChild);
    follow();
  });
  player.addEventListener("time", follow);
  return card;
}
