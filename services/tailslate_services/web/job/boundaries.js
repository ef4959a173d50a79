// The frames on either side of each start and end of a marker whose type declares `skip`.

import { fill, h } from "../dom.js";
import { cardHead, empty } from "../widgets.js";
import { swatch } from "./markers.js";
import { framePair } from "./still.js";
import { declaredTypes, typeOf } from "./types.js";

export function boundaries({ draft, player, watch }) {
  const grid = h("div.inset.boundary-grid");
  const cards = [];
  const emptyState = draft.job.pipelines.flatMap(declaredTypes).some((type) => type.closing)
    ? empty(
        "film",
        "No credits were found",
        "If the video has some, move the playhead there and add a marker.",
      )
    : empty(
        "film",
        "Credits were not looked for",
        "Submit the video with the credits pipeline to find them.",
      );

  function card() {
    const [pair, caption] = [framePair(draft), h("span.row")];
    const element = h("button.boundary", { "data-key": cards.length }, pair.element, caption);
    const show = ([marker, edge]) => {
      pair.show(marker[edge]);
      element.onclick = () => {
        draft.select(marker);
        player.seek(marker[edge]);
        player.element.scrollIntoView({ block: "nearest" });
      };
      const name = `${typeOf(marker).title}: ${edge === "start_s" ? "start" : "end"}`;
      const timecode = h("span.mono.soft", draft.time.timecode(marker[edge]));
      fill(caption, swatch(marker), h("span.grow", name), timecode);
    };
    return { element, show };
  }

  watch(() => {
    const skips = draft.shown.filter((marker) => typeOf(marker).skip);
    const edges = skips.flatMap((marker) => [
      [marker, "start_s"],
      [marker, "end_s"],
    ]);
    // Cards are reused with their frames, so that an edit causes no flicker.
    edges.forEach((edge, index) => (cards[index] ??= card()).show(edge));
    fill(
      grid,
      edges.length ? cards.slice(0, edges.length).map((each) => each.element) : emptyState,
    );
  });
  const hint = h("small", "The last frame before, and the first after");
  return h("section.card.boundaries", cardHead("Credits boundaries", hint), grid);
}
