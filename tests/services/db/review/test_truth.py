"""Approved titles as a truth file."""

import json

import pytest

from tailslate.evaluation.approved import truth_spans
from tailslate.evaluation.scoring import score
from tailslate.evaluation.truth import read_truth
from tailslate_services.db import corrections, truth
from tailslate_services.db.job_list import JobFilter
from tests.services.db.review.records import (
    CREDITS,
    analysed,
    change,
    marker,
    moved,
)


def test_two_videos_of_one_name_have_a_file_each_in_the_truth(db):
    both = [analysed(db, "film.mp4", CREDITS, video=video) for video in "ab"]
    for job in both:
        change(db, job, review="approved")
    files = {title.file for title in truth.approved_titles(db, JobFilter())}
    assert files == {f"{job.id}/film.mp4" for job in both}


def test_the_truth_has_each_approved_video_once_with_its_corrections(db, monkeypatch, tmp_path):
    monkeypatch.setattr(truth, "_JOBS_PER_READ", 2)
    approved = [
        analysed(db, "old", CREDITS, video="a"),
        analysed(db, "none", tags={"shelf": "b"}),
        analysed(db, "only shots", pipelines=["shots"]),
        analysed(db, "new", CREDITS, video="a"),
    ]
    analysed(db, "pending", CREDITS)
    for job in approved:
        change(db, job, review="approved")
    corrections.put(db, approved[0].id, moved(82, final=True), 0)
    exported = [title.model_dump() for title in truth.approved_titles(db, JobFilter())]
    (tmp_path / "truth.json").write_text(json.dumps(exported))
    titles = read_truth(tmp_path / "truth.json")
    assert {t.file: [tuple(dict(span).values()) for span in t.spans] for t in titles} == {
        "/films/new": [("end_credits", 82, 95), ("either", 95, 100)],
        "/films/none": [],
    }
    assert [t.id for t in truth.approved_titles(db, JobFilter(tags=[("shelf", "b")]))] == ["none"]


@pytest.mark.parametrize(
    "found",
    [
        [CREDITS],
        [marker("end_credits", 60, 70), marker("extra_scene", 71, 79), CREDITS],
        [marker("end_credits", 60, 85), CREDITS],
    ],
    ids=["final", "a scene", "overlapping"],
)
def test_approved_markers_score_no_fault_against_their_own_truth(found):
    assert score(truth_spans(found, 100), found, 100).faults == []
    assert "start" in score(truth_spans(found, 100), [marker("end_credits", 9, 95)], 100).faults
