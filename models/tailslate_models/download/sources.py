"""Where weights come from. Each file is pinned by the SHA-256 of the bytes that we download."""

from dataclasses import dataclass
from pathlib import PurePosixPath


@dataclass(frozen=True)
class HubFile:
    """A file in a Hugging Face repository. Only its half-open byte `ranges` are downloaded.

    The ranges are joined into one file. `companions` are other files that building the model needs.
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
        """The ranges that remain once the first `done` bytes have been downloaded."""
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


PinnedFile = HubFile | WheelFile
