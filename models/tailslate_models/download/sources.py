"""Where weights come from. Each source is pinned by the SHA-256 of the bytes that we take."""

from dataclasses import dataclass
from pathlib import PurePosixPath


@dataclass(frozen=True)
class HubFile:
    """A file in a Hugging Face repository. We take its half-open byte `ranges`, joined.

    A build finds the `companions` beside it, under their own names.
    """

    repository: str
    revision: str
    filename: str
    ranges: tuple[tuple[int, int], ...]
    sha256: str
    companions: tuple["HubFile", ...] = ()

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self.ranges)

    @property
    def origin(self) -> str:
        return self.repository

    def ranges_after(self, done: int) -> list[tuple[int, int]]:
        """What is left to read once the first `done` bytes are in hand."""
        left = []
        for start, end in self.ranges:
            if start + done < end:
                left.append((start + done, end))
            done = max(0, done - (end - start))
        return left

    def __str__(self) -> str:
        return f"{self.repository}/{self.filename}"


@dataclass(frozen=True)
class WheelFile:
    """A file inside a Python wheel. The wheel is unpacked, never installed."""

    requirement: str
    member: str
    size: int
    sha256: str
    companions: tuple[HubFile, ...] = ()

    @property
    def filename(self) -> str:
        return PurePosixPath(self.member).name

    @property
    def ranges(self) -> tuple[tuple[int, int], ...]:
        return ((0, self.size),)

    @property
    def origin(self) -> str:
        return self.requirement

    def __str__(self) -> str:
        return f"{self.filename} from {self.requirement}"


Source = HubFile | WheelFile
