"""The routes that put a job in the queue: submitting one, and retrying one."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from hashlib import sha256
from typing import Annotated
from urllib.parse import unquote

import structlog
from fastapi import APIRouter, Body, Header, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from tailslate.engine.registry import load_pipelines, models_needed, pipeline_class
from tailslate.library.folders import title_path
from tailslate.media.http import redact
from tailslate_services.api.auth import needs
from tailslate_services.api.platform import Platform, ThePlatform
from tailslate_services.api.routes.jobs import JobId
from tailslate_services.api.routes.json_body import JsonRoute
from tailslate_services.api.uploads import OPENAPI_BODY, UploadForm
from tailslate_services.db import jobs, uploads
from tailslate_services.db.engine import OUTAGES
from tailslate_services.db.jobs import JobSource, Submission
from tailslate_services.schemas.jobs import Job, JobOptions, JobRequest, RetryRequest
from tailslate_services.schemas.uploads import UPLOAD
from tailslate_services.settings.commands import ApiSettings
from tailslate_services.sources.addresses import UrlRefusedError, check_url
from tailslate_services.sources.opening import check_source

log = structlog.get_logger()

_MAX_NAME_CHARACTERS = 256


class _JsonOrUploadRoute(JsonRoute):
    """The route that also takes uploads goes by the content type, and streams a form itself."""

    def is_json(self, request: Request) -> bool:
        return self.openapi_extra != OPENAPI_BODY or _media_type(request) == "application/json"


router = APIRouter(prefix="/v1/jobs", tags=["jobs"], route_class=_JsonOrUploadRoute)


@router.post("", status_code=202, dependencies=[needs("submit")], openapi_extra=OPENAPI_BODY)
async def submit_job(
    request: Request,
    response: Response,
    platform: ThePlatform,
    body: JobRequest = Body(None),  # noqa: B008
    idempotency_key: Annotated[str | None, Header(pattern=r"^[ -~]{1,255}$")] = None,
) -> Job:
    """Submit a video by its address, or upload one.

    A repeat with the same `Idempotency-Key` gets the first request's job.
    """
    if body:
        job = await submit_address(body, platform, idempotency_key)
    elif _media_type(request) == "multipart/form-data":
        job = await _submit_upload(request, platform, idempotency_key)
    else:
        raise HTTPException(415, "send application/json, or multipart/form-data with a file")
    log.info("job accepted", job_id=job.id)
    response.headers["Location"] = f"{router.prefix}/{job.id}"
    return job


@router.post("/{id}/retry", status_code=202, dependencies=[needs("submit")])
def retry_job(id: JobId, platform: ThePlatform, body: RetryRequest = RetryRequest()) -> Job:  # noqa: B008
    """Carry on with a failed or cancelled job, from the segments that it has finished."""
    source = _checked_source(body.source, platform.settings) if body.source else None
    platform.queue_limit.admit()
    job = jobs.retry(platform.db, id, source)
    log.info("job retried", job_id=id)
    return job


async def submit_address(request: JobRequest, platform: Platform, key: str | None) -> Job:
    source = await run_in_threadpool(_checked_source, request.source, platform.settings)
    uses = await run_in_threadpool(_check_options, request, platform.settings)
    await run_in_threadpool(platform.queue_limit.admit, key)
    path = source.redacted or ""
    name = _file_name(path if path.startswith(("/", "s3://")) else unquote(path))
    return await _create(platform, source, name, request, uses, key, file_digest="")


async def _submit_upload(request: Request, platform: Platform, key: str | None) -> Job:
    settings, db = platform.settings, platform.db
    await run_in_threadpool(platform.queue_limit.admit, key)
    form = UploadForm(request, round(settings.submission.max_upload_gb * 1e9))
    name = _file_name(await form.read_up_to_file())
    # Check the fields that came before the file now, so that a typo does not cost a whole upload.
    for pipeline in form.options().pipelines:
        await run_in_threadpool(pipeline_class, pipeline)

    digest = sha256()

    async def content() -> AsyncIterator[bytes]:
        async for piece in form.file():
            if key:
                digest.update(piece)
            yield piece

    upload = await run_in_threadpool(uploads.begin, db)
    try:
        if not await platform.storage.upload(upload, content()):
            raise HTTPException(422, "the file is empty")
        options = form.options()
        uses = await run_in_threadpool(_check_options, options, settings)
        source = JobSource(UPLOAD + upload, redacted=None, upload_key=upload)
        return await _create(platform, source, name, options, uses, key, digest.hexdigest())
    finally:
        with suppress(*OUTAGES):  # If the database is down, the upload expires in a day anyway.
            await run_in_threadpool(uploads.abandon, db, upload)


async def _create(
    platform: Platform,
    source: JobSource,
    name: str,
    options: JobOptions,
    uses: list[str],
    key: str | None,
    file_digest: str,
) -> Job:
    # Defaults are left out, so that a field which a later release adds does not change the digest.
    sent = json.dumps([options.model_dump(exclude_defaults=True), file_digest], sort_keys=True)
    pins = await platform.models.pins(uses)
    submission = Submission(
        source=source,
        name=options.name or name,
        file_name=name,
        options=options,
        uses=uses,
        pins=pins,
        waiting_for=platform.models.wait_reason(uses, pins),
        max_wait_s=platform.settings.submission.max_wait_s,
        idempotency_key=key,
        digest=sha256(sent.encode()).hexdigest(),
    )
    return await run_in_threadpool(jobs.submit, platform.db, submission)


def _checked_source(address: str, settings: ApiSettings) -> JobSource:
    check_source(address, settings.sources)
    return JobSource(address, redacted=address if address.startswith("s3://") else redact(address))


def _check_options(options: JobOptions, settings: ApiSettings) -> list[str]:
    """Refuse options that cannot be run, and return the names of the models that the job uses."""
    if stray := sorted(options.options.keys() - options.pipelines):
        raise HTTPException(422, f"options: {stray[0]!r} is not one of the job's pipelines")
    try:
        json.dumps(options.options, allow_nan=False)
    except ValueError:
        raise HTTPException(422, "options: a number is too large") from None
    if options.webhook:
        if not settings.submission.webhooks:
            raise HTTPException(422, "webhooks are switched off")
        try:
            check_url(options.webhook.url, settings.sources.addresses)
        except UrlRefusedError as error:
            raise HTTPException(422, f"webhook: {error}") from None
    chosen = {name: options.options.get(name, {}) for name in options.pipelines}
    return models_needed(load_pipelines(chosen))


def _media_type(request: Request) -> str:
    return request.headers.get("Content-Type", "").partition(";")[0].strip().lower()


def _file_name(path: str) -> str:
    name = re.split(r"[/\\]", title_path(path))[-1]
    return re.sub(r"[\x00-\x1f\x7f]", " ", name).strip()[:_MAX_NAME_CHARACTERS] or "video"
