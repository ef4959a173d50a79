"""`index`: makes a video's picture searchable. Its artefact is all that it leaves."""

from pydantic import Field

from tailslate import Marker, Seen, Video
from tailslate.embeddings.sampling import MIN_STORED_EVERY_S, EmbedsFrames, Sample


class Index(EmbedsFrames):
    """Makes the picture searchable, by embedding a frame every few seconds."""

    every_s: float = Field(5, ge=MIN_STORED_EVERY_S, le=600)
    """Seconds between the frames that are sampled."""

    def conclude(self, video: Video, seen: Seen[Sample]) -> list[Marker]:
        return []
