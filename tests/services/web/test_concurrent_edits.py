"""Two people edit one result at random, through the web app in Chromium, and both save."""

import random

import pytest

ROUNDS = 12

# An edit is an action, a marker type, and two numbers from 0 to 1 that choose a marker and a time.
TWO_EDITORS = """async ([job, editsByEditor]) => {
    const {get} = await import("/web/api.js");
    const {Draft} = await import("/web/job/draft.js");
    (await import("/web/job/types.js")).setPipelines((await get("pipelines")).pipelines);
    const drafts = editsByEditor.map(() => new Draft(job));
    await Promise.all(drafts.map((draft) => draft.load()));
    const view = ({shown}) => shown.map(({type, start_s, end_s, attributes}) =>
        ({type, start_s, end_s, attributes}));
    const base = view(drafts[0]);
    const edited = drafts.map((draft, editor) => {
        for (const [action, type, which, where] of editsByEditor[editor]) {
            const all = action === "revert" ? draft.markers.filter((m) => m.detected) : draft.shown;
            const peers = all.filter((marker) => marker.type === type);
            const index = Math.floor(which * peers.length);
            const marker = peers[index];
            draft.select(marker);
            if (action === "add") draft.add("shots", type, where * job.video.duration_s);
            else if (action === "revert") draft.revert();
            else if (action === "remove") peers.length > 1 && draft.remove();
            else if (action === "note") draft.setAttribute(`note${where < 0.5}`, where);
            else if (type === "label") {
                const middle_s = Math.floor(marker.start_s) + 0.5;
                draft.move(action, middle_s + (action === "end_s" ? 1 : -1) * (0.1 + 0.4 * where));
            } else if (peers[index + (action === "end_s" ? 1 : -1)]) {
                draft.move(action, where * job.video.duration_s);
            }
        }
        return view(draft);
    });
    await drafts[0].save();
    const alone = view(drafts[0]);
    (await drafts[1].save()) || (await drafts[1].save());
    return [base, ...edited, alone, view(drafts[1])];
}"""

ACTIONS = [
    *((action, "shot") for action in ("start_s", "end_s", "add", "remove", "revert")),
    *((action, "label") for action in ("start_s", "end_s", "note", "revert")),
]


def cuts(markers):
    spans = [(m["start_s"], m["end_s"]) for m in markers if m["type"] == "shot"]
    starts, ends = zip(*spans, strict=True)
    assert (*starts, 6) == (0, *ends), "the shots must tile the video"
    return set(starts)


def label_fields(markers):
    """Each label stays within its own second."""
    labels = [marker for marker in markers if marker["type"] == "label"]
    assert len(labels) == 6
    return {
        (int(m["start_s"]), name): value
        for m in labels
        for name, value in {"start_s": m["start_s"], "end_s": m["end_s"], **m["attributes"]}.items()
        if name != "corrected"
    }


@pytest.mark.parametrize("seed", range(3))
def test_no_edit_is_lost_and_shots_stay_tiled(up, clip, visit, seed):
    job = up.client.wait(up.client.upload(clip, pipelines=["shots", "rigged"]).id)
    page, chance = visit(up.url, expected="412"), random.Random(seed)
    for _ in range(ROUNDS):
        edits = [
            [[*action, chance.random(), chance.random()] for action in chance.choices(ACTIONS, k=4)]
            for _ in range(2)
        ]
        views = page.evaluate(TWO_EDITORS, [job.model_dump(mode="json"), edits])
        views.append(up.client.result(job.id).model_dump()["markers"])

        base, first, second, alone, both, served = map(label_fields, views)
        assert alone == first
        fields = first | dict(second.items() - base.items())
        removed = base.keys() - second.keys()
        assert served == both == {key: fields[key] for key in fields.keys() - removed}

        base, first, second, alone, both, served = map(cuts, views)
        assert alone == first
        assert served == both <= first | second
        assert both >= (first & second) | (second - base), edits
        # The first editor's cut is lost only where the second also moved or removed that cut.
        assert len(first - base - both) <= len(base - second)
        if second == base:
            assert both == first
