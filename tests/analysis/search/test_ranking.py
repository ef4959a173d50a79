import numpy as np

from tailslate.embeddings.frames import FRAME, WIDTH
from tailslate.search.matrix import Matrix
from tailslate.search.ranking import Match, frame_match, page
from tailslate.search.terms import interpretations, score


def seconds(job, *scores, every=5):
    return [Match(s, job, "picture", every * at, every * (at + 1)) for at, s in enumerate(scores)]


def spans(hits):
    return [(hit.job_id, hit.start_s, hit.end_s) for hit in hits]


def test_strong_neighbours_extend_a_hit_and_weak_ones_are_left_out():
    matches = seconds("a", 0.1, 0.75, 0.78, 0.8, 0.75, 0.2, 0.1, 0.5)
    assert spans(page(matches, {"a": "A"}, 10)) == [("a", 5, 25), ("a", 35, 40)]


def test_one_video_fills_the_page_only_where_no_other_has_a_hit():
    many = [Match(0.9 - n / 100, "a", "speech", 10 * n, 10 * n + 1) for n in range(20)]
    few = [Match(0.2, job, "speech", at, at + 1) for job in "bc" for at in (0, 10)]
    videos = {"a": "A", "b": "B", "c": "C"}
    assert "".join(hit.job_id for hit in page(many + few, videos, 8)) == "aaaabbcc"
    assert "".join(hit.job_id for hit in page(many + few, videos, 3)) == "abc"
    assert page(many, videos, 8) == many[:8]


def test_an_unlikely_picture_takes_no_place_from_a_likely_hit():
    likely = seconds("a", *[0.8, 0] * 6)
    nearest = [match for job in "bcd" for match in seconds(job, 0.3)]
    videos = {job: job for job in "abcd"}
    assert "".join(hit.job_id for hit in page(likely + nearest, videos, 4)) == "aaaa"
    assert "".join(hit.job_id for hit in page(likely + nearest, videos, 8)) == "aaaaaabc"


def test_jobs_of_one_video_give_one_hit_from_the_newest_that_is_left():
    matches = [match for job in "123" for match in seconds(job, 0.8)]
    assert spans(page(matches, {"1": "A", "2": "A"}, 10)) == [("2", 0, 5)]


def test_a_line_outranks_any_picture_and_a_passing_word_does_not():
    def said(query, line):
        return score(query, interpretations(query)[0], line)

    def shown(cosine):
        return frame_match(cosine, "a", 0, 1).score

    assert said("searching for someone", "I'm searching for someone.") > shown(1)
    # The dragon of Sintel's trailer, and the nearest frame to something that no video shows.
    passing = said("a dragon", "They say that there was a dragon here once")
    assert shown(0.065) > passing > shown(0.04)


def test_the_matrix_agrees_with_a_plain_scan_as_blocks_come_and_go():
    random, matrix, blocks = np.random.default_rng(0), Matrix(), {}
    for block in range(60):
        frames = np.zeros(random.integers(1, 40), FRAME)
        frames["embedding"] = random.normal(size=(len(frames), WIDTH)) / WIDTH**0.5
        frames["start_s"] = 1000 * block + np.arange(len(frames))
        matrix.add(block, f"job{block // 2}", frames)
        blocks[block] = frames
        if block % 3 == 2:
            matrix.remove({gone := random.choice(list(blocks))})
            del blocks[gone]
        among = {f"job{n}" for n in range(0, 30, 1 if block % 2 else 3)} | {f"job{block // 2}"}
        query = (random.normal(size=WIDTH) / WIDTH**0.5).astype(np.float32)
        expected = [
            (float(frame["embedding"] @ query), f"job{id // 2}", frame["start_s"])
            for id, own in blocks.items()
            for frame in own
            if f"job{id // 2}" in among
        ]
        expected = [(job, start_s) for _, job, start_s in sorted(expected, reverse=True)]
        found = [(m.job_id, m.start_s) for m in sorted(matrix.nearest(query, 2, among))[::-1]]
        assert found[:16] == expected[:16]
