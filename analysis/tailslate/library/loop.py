"""The loop over many videos that `analyze`, `score` and `submit` share."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeVar

from tailslate.errors import TailslateError
from tailslate.media.http import redact
from tailslate_connector import ConnectorError
from tailslate_models import ModelError

T = TypeVar("T")
_Errors = tuple[type[Exception], ...]


class VideoLoop:
    """Works on each video in turn, goes on past those that fail, and counts the outcomes."""

    def __init__(self, on_failure: Callable[[str], None]) -> None:
        self._on_failure = on_failure
        self.tried = 0
        self.outcomes: Counter[str | None] = Counter()
        """How often the work returned each value."""
        self.failures: list[tuple[str, str]] = []
        """The name of each video that failed, and the cause."""

    def run(
        self,
        videos: Iterable[T],
        work: Callable[[T], str | None],
        name: Callable[[T], str] = str,
        *,
        stop_on: _Errors = (),
        reraise: _Errors = (),
    ) -> None:
        """Call `work` for each video. An error counts as that video's failure.

        The loop ends early if the models or Triton fail, or on an error in `stop_on`, since every
        later video would fail too. Errors in `reraise` are left to the caller.
        """
        stop_on = (ConnectorError, ModelError, *stop_on)
        for video in videos:
            error = None
            try:
                self.outcomes[work(video)] += 1
            except Exception as raised:  # Even a bug, on one odd file, must not end a long run.
                if isinstance(error := raised, (BrokenPipeError, *reraise)):
                    raise
                expected = isinstance(error, (TailslateError, *stop_on))
                prefix = "" if expected else f"unexpected {type(error).__name__}: "
                self.fail(name(video), f"{prefix}{error}")
            self.tried += 1
            if isinstance(error, stop_on):
                return

    def fail(self, name: str, cause: str) -> None:
        self.failures.append((name, cause))
        self._on_failure(f"{redact(name)}: {cause}")
