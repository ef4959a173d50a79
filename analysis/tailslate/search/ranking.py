"""Turns the frames and passages that match into a page of hits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import ceil, exp
from typing import Literal, NamedTuple

Place = Literal["picture", "text", "speech"]

# A frame's score is this times the chance that it shows the query. So it stays below that of a
# whole line which is written or said.
_MAX_PICTURE_SCORE = 0.9
# A logistic fit to 168 labelled frames, with rivals taken off and the odds of a phrase asked for.
_MIDPOINT_COSINE = 0.052
_SLOPE = 128

# Matches this close are neighbours. One with this share of a hit's score extends the hit, and a
# weaker one is left out.
_MAX_GAP_S = 2
_MERGED_SHARE = 0.85

# While other videos have hits that are as likely, one video gets this share of a page.
_PAGE_SHARE = 0.25
# Every video has a nearest frame. One that scores less than this only fills what is left of a page.
_LIKELY_PICTURE_SCORE = _MAX_PICTURE_SCORE / 2


class Match(NamedTuple):
    score: float
    job_id: str
    place: Place
    start_s: float
    end_s: float
    text: str | None = None


def frame_match(cosine: float, job_id: str, start_s: float, end_s: float) -> Match:
    score = _MAX_PICTURE_SCORE / (1 + exp(_SLOPE * (_MIDPOINT_COSINE - cosine)))
    return Match(score, job_id, "picture", start_s, end_s)


def page(matches: Iterable[Match], videos: Mapping[str, str], limit: int) -> list[Match]:
    """The hits, best first. `videos` gives each job's fingerprint; other jobs are left out."""
    groups = defaultdict[tuple[str, Place], list[Match]](list)
    for match in matches:
        if match.job_id in videos:
            groups[videos[match.job_id], match.place].append(match)
    hits = sorted((hit for group in groups.values() for hit in _merged(group)), key=_rank)
    counts, share = Counter[str](), ceil(_PAGE_SHARE * limit)

    def turn(hit: Match) -> tuple[bool, int]:
        counts[videos[hit.job_id]] += 1
        is_unlikely = hit.place == "picture" and hit.score < _LIKELY_PICTURE_SCORE
        return is_unlikely, max(share, counts[videos[hit.job_id]])

    return sorted(sorted(hits, key=turn)[:limit], key=_rank)


def _rank(match: Match) -> tuple[float, str, float, str]:
    return -match.score, match.job_id, match.start_s, match.place


def _merged(matches: list[Match]) -> list[Match]:
    """One video's matches in one place. Of several jobs of the video, the newest gives the hit."""
    hits: list[Match] = []
    left = sorted(matches, key=lambda match: match.start_s)
    while left:
        hit = max(left, key=lambda match: (match.score, match.job_id))
        strong = [match for match in left if match.score >= _MERGED_SHARE * hit.score]
        for match in [*strong, *reversed(strong)]:  # Later ones, and then earlier ones.
            if _are_neighbours(hit, match):
                start_s, end_s = min(hit.start_s, match.start_s), max(hit.end_s, match.end_s)
                hit = hit._replace(start_s=start_s, end_s=end_s)
        hits.append(hit)
        left = [match for match in left if not _are_neighbours(hit, match)]
    return hits


def _are_neighbours(one: Match, other: Match) -> bool:
    return max(one.start_s, other.start_s) - min(one.end_s, other.end_s) <= _MAX_GAP_S
