"""How corrections are laid over a result, and their routes."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import TypeAdapter

from tailslate.exports import EXPORTS
from tailslate_services.client import ApiError
from tailslate_services.schemas.correcting import apply
from tailslate_services.schemas.corrections import Correction, Mark
from tailslate_services.schemas.events import KnownEvent
from tests.analysis.exports.results import result_of


def correction(type, detected=None, corrected=None, pipeline="credits", **attributes):
    old, new = (
        span and Mark(start_s=span[0], end_s=span[1], attributes=attributes)
        for span in (detected, corrected)
    )
    return Correction(pipeline=pipeline, type=type, detected=old, corrected=new)


def corrected(found, *corrections):
    """A video of 100 s, whose markers are each a type, two times in seconds, and attributes."""
    result = result_of(2400, *((type, 24 * a, 24 * b, *rest) for type, a, b, *rest in found))
    markers = [marker.model_copy(update={"pipeline": "credits"}) for marker in result.markers]
    return apply(result.model_copy(update={"markers": markers}), corrections, ["credits"])


def spans(result):
    return [(marker.start_s, marker.end_s) for marker in result.markers]


@pytest.mark.parametrize(
    "found", [[(60, 90)], [(58, 91)], [(60, 70), (72, 90)], [(10, 95)], []], ids=str
)
def test_a_moved_marker_stands_whatever_a_new_analysis_finds_there(found):
    moved = correction("end_credits", (60, 90), (65, 90))
    assert spans(corrected([("end_credits", *span) for span in found], moved)) == [(65, 90)]


def test_a_removal_takes_neither_other_words_nor_a_much_longer_marker():
    found = [("text", 1, 3, {"text": "a"}), ("text", 1, 3, {"text": "b"}), ("end_credits", 60, 90)]
    removals = correction("text", (1, 3), text="a"), correction("end_credits", (60, 62))
    kept = corrected(found, *removals).markers
    assert [marker.attributes for marker in kept] == [{"text": "b"}, {}]


def line(start_s, end_s, left):
    return "text", start_s, end_s, {"text": "Animator", "box": {"left": left}}


@pytest.mark.parametrize("to", [(10.042, 14), (10, 16), None], ids=str)
def test_a_correction_leaves_other_markers_with_the_same_words(to):
    found = [line(10, 14, 0.1), line(10, 14, 0.6), line(11, 13, 0.3), line(14, 15, 0.4)]
    result = corrected(found, correction("text", (10, 14), to, **found[1][3]))
    kept = [m.attributes["box"]["left"] for m in result.markers if "corrected" not in m.attributes]
    assert (kept, len(result.markers)) == ([0.1, 0.3, 0.4], 4 if to else 3)


def test_a_type_that_no_pipeline_declares_loses_only_the_marker_that_is_named():
    found = [("logo", 10, 14, {"brand": brand}) for brand in ("a", "b")]
    for span in [(10, 14), (10.5, 14)]:
        result = corrected(found, correction("logo", span, brand="b"))
        assert [marker.attributes for marker in result.markers] == [{"brand": "a"}]


def test_a_repeated_correction_takes_no_second_marker():
    removal = correction("text", (10, 14), **line(10, 14, 0.6)[3])
    assert spans(corrected([line(10, 14, 0.6), line(11, 13, 0.3)], removal, removal)) == [(11, 13)]


def test_after_a_new_analysis_it_takes_one_of_the_markers_that_show_at_once():
    removal = correction("text", (10, 14), **line(10, 14, 0.6)[3])
    split = [line(10, 12, 0.6), line(12.5, 14, 0.6)]
    assert spans(corrected([line(10.5, 14, 0.1), *split], removal)) == [(10.5, 14)]


def test_a_marker_that_is_stretched_over_the_next_joins_it():
    blocks = [("end_credits", 60, 70, {"final": False}), ("end_credits", 72, 90, {"final": True})]
    assert spans(corrected(blocks, correction("end_credits", (60, 70), (60, 90)))) == [(60, 90)]
    assert spans(corrected(blocks, correction("end_credits", (60, 90), (61, 90)))) == [(61, 90)]
    labels = [("label", 1, 3, {"label": "car"}), ("label", 4, 6, {"label": "car"})]
    assert spans(corrected(labels, correction("label", (1, 3), (1, 6), label="car"))) == [(1, 6)]


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (correction("credit", (10, 14), role="Music", name="Ann"), ["Bo", "Cy"]),
        (correction("credit", (10, 14), name="Bo"), ["Ann", "Cy"]),
        (correction("credit", (11, 15)), ["Ann", "Bo"]),
        (correction("credit", (10, 14)), ["Cy"]),
        (correction("credit", (9, 20)), []),
        (correction("credit", corrected=(10, 14)), ["Ann", "Bo", None, "Cy"]),
    ],
)
def test_a_correction_of_a_credit_may_leave_out_its_role_or_name(change, left):
    shown = [(10, 14, "Ann"), (10, 14, "Bo"), (11, 15, "Cy")]
    found = [("credit", a, b, {"role": "Music", "name": name}) for a, b, name in shown]
    assert [m.attributes.get("name") for m in corrected(found, change).markers] == left


def test_a_correction_with_no_attributes_moves_a_credit_in_any_analysis():
    found = [("credit", 10.5, 14, {"role": "Music", "name": "Ann"})]
    assert spans(corrected(found, correction("credit", (10.5, 14), (9, 14)))) == [(9, 14)]
    assert spans(corrected(found, correction("credit", (10, 14), (9, 14)))) == [(9, 14)]


def test_a_correction_with_no_text_takes_no_line_of_text():
    assert spans(corrected([line(1, 3, 0)], correction("text", (1, 3)))) == [(1, 3)]


def tile_edges(result):
    starts, ends = zip(*spans(result), strict=True)
    assert starts[1:] == ends[:-1]
    assert [m.end_timecode for m in result.markers[:-1]] == [
        m.start_timecode for m in result.markers[1:]
    ]
    return [*starts, ends[-1]]


SHOTS = [("shot", 0, 20), ("shot", 20, 40), ("shot", 40, 100)]


@pytest.mark.parametrize(
    ("changes", "edges"),
    [
        ([((20, 40), (5, 40))], [0, 5, 40, 100]),
        ([((20, 40), (25, 30))], [0, 25, 30, 100]),
        ([((0, 20), (0, 50))], [0, 50, 100]),
        ([((0, 20), None)], [0, 40, 100]),
        ([((20, 40), None)], [0, 40, 100]),
        ([((40, 100), None)], [0, 20, 100]),
        ([(None, (50, 60))], [0, 20, 40, 50, 60, 100]),
        # What two editors who each moved a cut could leave in the first release.
        ([((0, 20), (0, 10)), ((20, 40), (20, 50)), ((40, 100), (50, 100))], [0, 10, 50, 100]),
    ],
    ids=str,
)
def test_the_neighbours_of_a_corrected_shot_meet_it(changes, edges):
    assert tile_edges(corrected(SHOTS, *(correction("shot", *each) for each in changes))) == edges


def test_any_corrections_leave_shots_with_no_gap_or_overlap():
    chance = random.Random(1)

    def span():
        return tuple(sorted(chance.sample(range(0, 101, 5), 2)))

    for _ in range(300):
        olds = chance.choices([None, span(), *(shot[1:] for shot in SHOTS)], k=3)
        changes = [correction("shot", old, span()) for old in olds]
        edges = tile_edges(corrected(SHOTS, *changes, correction("shot", span())))
        assert edges == sorted(set(edges))


def test_no_player_skips_a_scene_that_was_added_after_final_credits():
    credits = ("end_credits", 60, 90, {"final": True})
    result = corrected([credits], correction("extra_scene", corrected=(92, 500)))
    assert spans(result) == [(60, 90), (92, 100)]
    assert result.markers[0].attributes == {"final": False}
    assert EXPORTS["edl"].render(result, "film.mp4") == "60.000 90.000 3\n"


def test_corrections_of_a_pipeline_that_did_not_run_are_left_out():
    assert spans(corrected([], correction("shot", corrected=(1, 2), pipeline="shots"))) == []


CREDITS = correction("end_credits", corrected=(4.5, 6), pipeline="shots")


def test_a_correction_shows_in_every_export_and_leaves_the_detections(up, job):
    before = {format: up.client.export(job.id, format) for format in EXPORTS}
    line = correction("speech", corrected=(1, 2), pipeline="shots", text="Hello")
    assert up.client.correct(job.id, [line, CREDITS], revision=0).revision == 1
    for format in EXPORTS:
        assert up.client.export(job.id, format) != before[format]
        assert up.client.export(job.id, format, corrected=False) == before[format]
    marker = up.client.result(job.id).markers[-1]
    assert (marker.start_timecode, marker.attributes) == ("00:00:04:12", {"corrected": True})


def test_corrections_emit_an_event_and_outlive_their_job(up, job, clip):
    for _ in range(2):  # A repeat changes nothing.
        up.client.correct(job.id, [CREDITS], revision=0)
    *_, succeeded, last = up.client.events(job.id)
    event = TypeAdapter(KnownEvent).validate_json(last.model_dump_json())
    assert (succeeded.type, event.type) == ("tailslate.job.succeeded", "tailslate.job.corrected")
    assert (event.data.fingerprint, event.data.revision) == (job.video.fingerprint, 1)

    up.client.delete(job.id)
    again = up.client.submit(str(clip), pipelines=["shots"])
    *_, succeeded = up.client.events(again.id)
    assert succeeded.data["result"]["markers"][-1]["type"] == "end_credits"
    assert up.client.corrections(again.id).corrections == [CREDITS]


def test_of_several_who_save_at_once_one_wins_and_the_rest_are_told(up, job):
    def save(start_s):
        try:
            mine = [correction("black", corrected=(start_s, 6), pipeline="shots")]
            return up.client.correct(job.id, mine, revision=0)
        except ApiError as error:
            return error.status

    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(save, range(4)))
    assert answers.count(412) == 3
    assert up.client.corrections(job.id) in answers


def test_a_bad_change_is_refused_and_says_why(up, job):
    route = f"/v1/jobs/{job.id}/corrections"
    tag = up.http.get(route).headers["ETag"]
    for based_on, marks, status, cause in [
        ("*", {"corrected": {"start_s": 1, "end_s": 2}}, 428, "If-Match"),
        ('"7"', {"corrected": {"start_s": 1, "end_s": 2}}, 412, "someone else"),
        (tag, {}, 422, "needs `detected`"),
        (tag, {"corrected": {"start_s": 2, "end_s": 2.0001}}, 422, "before end_s"),
        (tag, {"corrected": {"start_s": 6, "end_s": 7}}, 409, "after the video's end"),
    ]:
        body = {"corrections": [{"pipeline": "shots", "type": "shot", **marks}]}
        answer = up.http.put(route, json=body, headers={"If-Match": based_on})
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert up.client.corrections(job.id).revision == 0
