"""Treats the videos that share a folder as a season, for the `series` pipeline."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from urllib.parse import unquote

from tailslate import Result, TailslateError
from tailslate.engine.registry import Pipelines
from tailslate.library.folders import fingerprint_at, title_path
from tailslate.media.http import redact
from tailslate.media.opening import is_url
from tailslate.seasons import compare_episodes, natural_order
from tailslate.video import MIN_LINES
from tailslate_connector import ConnectorError
from tailslate_models import ModelError

Analysis = tuple[Result, dict[str, bytes]]
"""What a video gives by itself, and its artefacts."""


def place_of(video: str) -> tuple[str, str]:
    """The folder that a file or a URL lies in, and its name there."""
    if "://" in video:
        folder, _, name = title_path(redact(video)).rpartition("/")
        return folder, unquote(name) if is_url(video) else name
    folder, name = os.path.split(title_path(video))
    return os.path.realpath(folder), name


def season_name(video: str) -> str:
    """Names a video's season for the platform by its last three folders, as in "TV/Show/S1"."""
    name = "/".join(place_of(video)[0].replace(os.sep, "/").split("/")[-3:])
    return name[-200:].encode(errors="replace").decode()


def seasons_of(videos: Iterable[str]) -> dict[str, list[str]]:
    """Each folder's videos, in the natural order of their names."""
    folders = defaultdict(list)
    for video in sorted(videos, key=lambda video: (natural_order(place_of(video)[1]), video)):
        folders[place_of(video)[0]].append(video)
    return folders


class Seasons:
    """Gives one result at a time, and analyses a whole season when its first result is needed."""

    def __init__(
        self,
        videos: Sequence[str],
        pipelines: Pipelines,
        analyze: Callable[[str], Analysis],
        min_lines: int = MIN_LINES,
    ) -> None:
        self._pipelines, self._analyze, self._min_lines = pipelines, analyze, min_lines
        self._folders = seasons_of(videos)
        self._digests: dict[str, str] = {}
        self._outcomes: dict[str, Result | Exception] = {}

    def digest(self, video: str) -> str:
        """Changes when an episode of the video's season comes, goes, moves or is replaced."""
        folder, _ = place_of(video)
        if folder not in self._digests:
            fingerprints = []
            for episode in self._folders[folder]:
                with suppress(TailslateError):  # It is reported when its own turn comes.
                    fingerprints.append(fingerprint_at(episode, self._min_lines))
            self._digests[folder] = _digest(fingerprints)
        return self._digests[folder]

    def result(self, video: str) -> Result:
        """Raises what analysing this video raised. The rest of its season does without it."""
        if video not in self._outcomes:
            self._analyze_season(place_of(video)[0])
        if isinstance(outcome := self._outcomes.pop(video), Exception):
            raise outcome
        return outcome

    def _analyze_season(self, folder: str) -> None:
        analyses = {}
        for episode in self._folders[folder]:
            try:
                analyses[episode] = self._analyze(episode)
            except (ConnectorError, ModelError):  # Every other episode would fail too.
                raise
            except Exception as error:
                self._outcomes[episode] = error
        results = compare_episodes(list(analyses.values()), self._pipelines)
        self._outcomes.update(zip(analyses, results, strict=True))
        self._digests[folder] = _digest(result.video.fingerprint for result in results)


def _digest(fingerprints: Iterable[str]) -> str:
    return sha256(" ".join(fingerprints).encode()).hexdigest()
