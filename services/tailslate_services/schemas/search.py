"""What a search finds."""

from pydantic import ConfigDict, Field

from tailslate.search.ranking import Place
from tailslate_services.schemas.jobs import Document


class Hit(Document):
    """A stretch of a video that answers the query."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    job_id: str
    name: str
    """The job's name."""
    start_s: float
    end_s: float
    in_: Place = Field(validation_alias="in", serialization_alias="in")
    score: float
    """From 0 to 1. It ranks the hits, and is not a probability."""
    text: str | None
    """What is written or said. Null for a picture."""


class Hits(Document):
    hits: list[Hit]
    """Best first."""
    warnings: list[str] = Field(default_factory=list)
    """What could not be searched, and why."""
