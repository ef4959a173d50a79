"""From a request to a new job."""

import json
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from hashlib import sha256
from urllib.parse import unquote

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from tailslate.engine.registry import load_pipelines, models_used, pipeline_class
from tailslate.media.http import redact
from tailslate_services.api.platform import Platform
from tailslate_services.api.uploads import Form, parse_json, read_json, validate
from tailslate_services.db import jobs, uploads
from tailslate_services.db.engine import OUTAGES
from tailslate_services.db.jobs import Origin, Submission
from tailslate_services.schemas.jobs import Job, JobOptions, JobRequest
from tailslate_services.settings.commands import ApiSettings
from tailslate_services.sources.addresses import UrlRefusedError, check_url
from tailslate_services.sources.opening import UPLOAD, check_source

_JSON_FIELDS = {"options", "tags", "webhook"}
_NAME_CHARACTERS = 256


async def submit(request: Request, platform: Platform, key: str | None) -> Job:
    match request.headers.get("Content-Type", "").partition(";")[0].strip().lower():
        case "application/json":
            return await _submit_source(await read_json(request, JobRequest), platform, key)
        case "multipart/form-data":
            return await _submit_upload(request, platform, key)
        case _:
            raise HTTPException(415, "send application/json, or multipart/form-data with a file")


def origin_of(source: str, settings: ApiSettings) -> Origin:
    check_source(source, settings.sources)
    return Origin(source, shown=source if source.startswith("s3://") else redact(source))


async def _submit_source(request: JobRequest, platform: Platform, key: str | None) -> Job:
    def check() -> tuple[Origin, list[str]]:
        checked = origin_of(request.source, platform.settings), _check(request, platform.settings)
        _make_room(platform, key)
        return checked

    origin, uses = await run_in_threadpool(check)
    path = origin.shown or ""
    name = _name(path if path.startswith(("/", "s3://")) else unquote(path))
    return await _create(platform, origin, name, request, uses, key, content="")


async def _submit_upload(request: Request, platform: Platform, key: str | None) -> Job:
    settings, db = platform.settings, platform.db
    await run_in_threadpool(_make_room, platform, key)
    form = Form(request, round(settings.submission.max_upload_gb * 1e9))
    name = _name(await form.read_up_to_file())
    # A fault in what came before the file should not cost the caller the whole upload.
    for pipeline in _options(form.fields).pipelines:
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
        options = _options(form.fields)
        uses = await run_in_threadpool(_check, options, settings)
        origin = Origin(UPLOAD + upload, shown=None, upload=upload)
        return await _create(platform, origin, name, options, uses, key, digest.hexdigest())
    finally:
        with suppress(*OUTAGES):  # It then expires in a day.
            await run_in_threadpool(uploads.abandon, db, upload)


async def _create(
    platform: Platform,
    origin: Origin,
    name: str,
    options: JobOptions,
    uses: list[str],
    key: str | None,
    content: str,
) -> Job:
    # Without defaults, so that a field which a later release adds leaves the digest as it is.
    sent = json.dumps([options.model_dump(exclude_defaults=True), content], sort_keys=True)
    pins = await platform.models.pins(uses)
    submission = Submission(
        origin=origin,
        name=options.name or name,
        options=options,
        uses=uses,
        pins=pins,
        waiting_for=platform.models.obstacle(uses, pins),
        max_wait_s=platform.settings.submission.max_wait_s,
        idempotency_key=key,
        digest=sha256(sent.encode()).hexdigest(),
    )
    return await run_in_threadpool(jobs.submit, platform.db, submission)


def _make_room(platform: Platform, key: str | None) -> None:
    """A repeated request adds no job, so it is answered even when the queue is full."""
    if not (key and jobs.has_key(platform.db, key)):
        platform.queue_limit.admit()


def _check(options: JobOptions, settings: ApiSettings) -> list[str]:
    """Refuse what cannot be run, and return the models that the job uses."""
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
    return models_used(load_pipelines({p: options.options.get(p, {}) for p in options.pipelines}))


def _options(fields: Iterable[tuple[str, str]]) -> JobOptions:
    """`pipelines` may be repeated, have commas, or be a JSON array."""
    values: dict[str, object] = {}
    pipelines: list[str] = []
    for name, text in fields:
        if name in _JSON_FIELDS or (name == "pipelines" and text.lstrip().startswith("[")):
            values[name] = parse_json(text, name)
        elif name == "pipelines":
            pipelines += filter(None, map(str.strip, text.split(",")))
            values[name] = pipelines
        else:
            values[name] = text
    return validate(JobOptions, values)


def _name(path: str) -> str:
    name = re.split(r"[/\\]", path)[-1]
    return re.sub(r"[\x00-\x1f\x7f]", " ", name).strip()[:_NAME_CHARACTERS] or "video"
