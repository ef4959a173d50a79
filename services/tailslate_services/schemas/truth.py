"""Approved titles, as `GET /v1/truth` gives them and `tailslate score` reads them."""

from tailslate_services.schemas.jobs import Document


class ApprovedSpan(Document):
    type: str
    """`end_credits`, `extra_scene`, or `either` for what follows final credits."""
    start_s: float
    end_s: float


class ApprovedTitle(Document):
    id: str
    """The job's name."""
    file: str
    """Its path or URL. An upload has its file's name, and an S3 object `BUCKET/KEY`."""
    job_id: str
    spans: list[ApprovedSpan]
