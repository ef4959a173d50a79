"""How corrections are laid over a result, and their routes."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import TypeAdapter

from tailslate.exports import EXPORTS
from tailslate_services.client import ApiError
from tailslate_services.schemas.corrections import Correction, Mark, apply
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
    assert up.client.correct(job.id, [CREDITS], revision=0).revision == 1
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
