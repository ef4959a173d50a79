// A searchable list of the markers.

import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { cardHead, empty } from "../widgets.js";
import { stateBadge } from "./inspector.js";
import { nameOf, swatch, words } from "./markers.js";
import { typeOf } from "./types.js";

const PAGE_SIZE = 100;

export function finder({ draft, player, watch }) {
  let limit = PAGE_SIZE;
  const oninput = () => {
    limit = PAGE_SIZE;
    list.scrollTop = 0;
    render();
  };
  const search = h("input.grow", {
    type: "search",
    placeholder: "Search text and labels",
    "aria-label": "Search markers",
    oninput,
  });
  const pipelines = ["All", ...draft.job.pipelines].map((name) => h("option", name));
  const pipeline = h("select", { "aria-label": "Pipeline", oninput }, pipelines);
  const [total, list] = [h("small", { role: "status" }), h("div.found")];

  function row(marker, index) {
    const onclick = () => {
      draft.select(marker);
      player.seek(marker.start_s);
      player.element.scrollIntoView({ block: "nearest" });
    };
    return h(
      "button.quiet",
      { onclick, "data-key": index, "aria-current": marker === draft.selected },
      swatch(marker),
      h("span.grow", nameOf(marker)),
      stateBadge(marker),
      h("span.mono.soft", draft.time.timecode(marker.start_s)),
    );
  }

  function render() {
    const terms = fold(search.value).split(/\s+/);
    const found = draft.markers.filter((marker) => {
      if (pipeline.selectedIndex && marker.pipeline !== pipeline.value) return false;
      const text = search.value && fold(`${words(marker)} ${typeOf(marker).title}`);
      return terms.every((term) => text.includes(term));
    });
    const more = () => {
      limit += PAGE_SIZE;
      render();
    };
    total.textContent = count(found.length, "marker");
    fill(
      list,
      found.slice(0, limit).map(row),
      found.length > limit && h("button.quiet", { onclick: more, "data-key": limit }, "Show more"),
      !found.length &&
        empty("search", "No marker matches", "Words come from the text and labels pipelines."),
    );
  }

  watch(render);
  return h(
    "section.card.finder",
    cardHead("Markers", total),
    h("div.row.inset", search, pipeline),
    list,
  );
}

/** Removes case and accents, so that "zoe" finds "Zoë". */
function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
