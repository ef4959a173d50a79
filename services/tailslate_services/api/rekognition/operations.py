"""Start, which submits a job, and Get, which reads one."""

from typing import Any

import structlog
from fastapi import HTTPException
from fastapi.concurrency import run_in_threadpool

from tailslate.exports.rekognition import Json
from tailslate.media.source import SourceRefusedError
from tailslate_services.api.platform import Platform
from tailslate_services.api.rekognition.detection import Detection
from tailslate_services.api.rekognition.errors import RekognitionError
from tailslate_services.api.rekognition.paging import page
from tailslate_services.api.rekognition.shapes import Get, Start
from tailslate_services.api.rekognition.tags import JOB_TAG, as_tags, text_of
from tailslate_services.api.routes.submission import submit_address
from tailslate_services.db import corrections, jobs
from tailslate_services.db.errors import ConflictError, NoSuchJobError
from tailslate_services.schemas.jobs import Job, JobRequest
from tailslate_services.sources.opening import check_source
from tailslate_services.sources.storage import Buckets, split_s3

log = structlog.get_logger()


async def start(platform: Platform, detection: Detection[Any, Any], request: Start) -> Json:
    options, video = detection.job_options(request), request.video.s3_object
    source = f"s3://{video.bucket}/{video.name}"
    tags = as_tags(JOB_TAG, request.job_tag or "") | options.tags
    # As in Rekognition, each operation has its own tokens.
    token = request.client_request_token
    key = token and f"rekognition/{type(request).__name__}/{token}"
    try:
        await run_in_threadpool(_check_object, platform, source, key)
        wanted = JobRequest(**options.model_dump() | {"source": source, "tags": tags})
        job = await submit_address(wanted, platform, key)
    except SourceRefusedError as error:
        raise RekognitionError("InvalidS3ObjectException", str(error)) from None
    except ConflictError:
        raise RekognitionError(
            "IdempotentParameterMismatchException",
            "this ClientRequestToken has already started a job, with other parameters",
        ) from None
    except HTTPException as error:
        if error.status_code == 429:
            raise RekognitionError("LimitExceededException", error.detail) from None
        raise
    log.info("job accepted", job_id=job.id)
    return {"JobId": job.id}


def _check_object(platform: Platform, source: str, key: str | None) -> None:
    """Rekognition refuses a missing object at once, where a job of ours would fail later."""
    settings = platform.settings.sources
    check_source(source, settings)
    if not (key and jobs.with_key(platform.db, key)):  # A repeat is answered even if it has gone.
        Buckets(settings.files.s3).open(source).close()


def get(platform: Platform, detection: Detection[Any, Any], request: Get) -> Json:
    try:
        return _get(platform, detection, request)
    except NoSuchJobError as error:
        raise RekognitionError("ResourceNotFoundException", str(error)) from None


def _get(platform: Platform, detection: Detection[Any, Any], request: Get) -> Json:
    job = jobs.get(platform.db, request.job_id)
    if set(job.pipelines).isdisjoint(detection.pipelines):
        raise RekognitionError(
            "ResourceNotFoundException",
            f"job {job.id} is of another kind: it did not run {' or '.join(detection.pipelines)}",
        )
    answer = _describe(job) | detection.job_fields(job, request)
    if job.status != "succeeded":
        return answer | {detection.entries_field: []}
    revision = corrections.get(platform.db, job.id).revision
    _, result = jobs.result(platform.db, job.id)
    entries, token = page(detection.entries(job, result, request), request, revision)
    answer |= detection.video_fields(result.video) | {detection.entries_field: entries}
    return answer | _present(StatusMessage="; ".join(result.warnings), NextToken=token)


def _describe(job: Job) -> Json:
    status, message = "IN_PROGRESS", job.waiting and job.waiting.reason
    if job.status == "succeeded":
        status, message = "SUCCEEDED", None
    elif job.finished:
        status, message = "FAILED", job.error.message if job.error else "the job was cancelled"
    video = None
    if job.source and job.source.startswith("s3://"):
        bucket, name = split_s3(job.source)
        video = {"S3Object": {"Bucket": bucket, "Name": name}}
    tag = text_of(JOB_TAG, job.tags)
    return _present(JobId=job.id, JobStatus=status, StatusMessage=message, JobTag=tag, Video=video)


def _present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
