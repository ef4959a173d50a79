"""A library of any size, made from real embeddings, since embedding it would take days."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sqlalchemy.orm import Session

from tailslate.embeddings.frames import FRAME
from tailslate_services.db.search import pictures
from tailslate_services.db.tables import JobRow, TagRow, now

FRAMES_PER_VIDEO = 1000
_SCENE_FRAMES = 5
# How far a scene is from the real frames that it mixes, and a frame from its scene, as shares of
# the spread of real frames.
_SCENE_SPREAD, _FRAME_SPREAD = 0.5, 0.4


def videos(real: Path, count: int) -> Iterator[np.ndarray]:
    """Each scene mixes two real frames, and adds noise that has the real frames' covariance."""
    frames = np.stack([np.load(path) for path in sorted(real.rglob("*.npy"))])
    deviations = (frames - frames.mean(axis=0)) / len(frames) ** 0.5
    random = np.random.default_rng(0)

    def noise(rows: int) -> np.ndarray:
        return random.standard_normal((rows, len(frames)), np.float32) @ deviations

    for _ in range(count):
        scenes = FRAMES_PER_VIDEO // _SCENE_FRAMES
        one, other = random.choice(frames, (2, scenes))
        mixed = one + random.uniform(0, 0.5, (scenes, 1)) * (other - one)
        vectors = np.repeat(mixed + _SCENE_SPREAD * noise(scenes), _SCENE_FRAMES, axis=0)
        vectors += _FRAME_SPREAD * noise(FRAMES_PER_VIDEO)
        video = np.zeros(FRAMES_PER_VIDEO, FRAME)
        video["embedding"] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        video["start_s"] = 5 * np.arange(FRAMES_PER_VIDEO)
        video["end_s"] = video["start_s"] + 5
        yield video


def add(session: Session, number: int, frames: np.ndarray) -> None:
    """A job whose id is its number. One in ten has the tag `shelf=0`."""
    id, tags = str(number), {"shelf": str(number % 10)}
    named = dict.fromkeys(("id", "name", "source", "fingerprint", "request_digest"), id)
    rest = {"pipelines": {}, "uses": [], "pins": {}, "priority": 0, "max_wait_s": 0, "tags": tags}
    session.add(JobRow(**named, **rest, status="succeeded", created_at=now(), queued_at=now()))
    session.flush()
    session.add(TagRow(job_id=id, key="shelf", value=tags["shelf"]))
    pictures.add(session, id, frames.tobytes())
