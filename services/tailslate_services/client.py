"""A typed client of the REST API. It needs none of the server's dependencies."""

import json
import logging
import os
import time
import uuid
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from typing import Any, Self, TypedDict, TypeVar, Unpack
from urllib.parse import quote

import httpx

from tailslate.result import Result
from tailslate.search.ranking import Place
from tailslate_services.schemas.corrections import Correction, Corrections, Mark
from tailslate_services.schemas.events import Event
from tailslate_services.schemas.jobs import (
    Document,
    Job,
    JobPage,
    Options,
    Order,
    Review,
    Status,
    Webhook,
)
from tailslate_services.schemas.policy import PoolName
from tailslate_services.schemas.pools import Fields, Pool, PoolHistory, Pools, PoolSample
from tailslate_services.schemas.search import Hit, Hits
from tailslate_services.schemas.trace import Task, TaskPage

__all__ = [
    "ApiError",
    "Client",
    "Correction",
    "Corrections",
    "Event",
    "Hit",
    "Job",
    "Mark",
    "Pool",
    "PoolSample",
    "Pools",
    "Task",
    "Webhook",
]

# An event stream sends a keep-alive every 15 s, but the API may take longer to store an upload.
_TIMEOUT = httpx.Timeout(120, connect=10)
_RETRYABLE_STATUSES = {429, 502, 503, 504}
_RETRY_DELAY_S = 0.5
_PAGE_SIZE = 200

_Answer = TypeVar("_Answer", bound=Document)


class ApiError(Exception):
    """The API refused a request. If `status` is None, it could not be reached."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class JobArguments(TypedDict, total=False):
    pipelines: Sequence[str]
    options: Options
    name: str
    priority: int
    tags: Mapping[str, str]
    webhook: Webhook


class Client:
    """Retries a request for up to `patience_s` while the API is rate limiting or restarting."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:8080",
        api_key: str | None = None,
        *,
        patience_s: float = 120,
    ) -> None:
        headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=_TIMEOUT)
        self._patience_s = patience_s
        self._has_answered = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def submit(
        self, source: str, *, idempotency_key: str | None = None, **job: Unpack[JobArguments]
    ) -> Job:
        """Submit a URL, or a path that the platform can read."""
        body = {"source": source, **_as_json(job)}
        return self._call(Job, "POST", "/v1/jobs", json=body, headers=_idempotency(idempotency_key))

    def upload(
        self,
        path: str | os.PathLike[str],
        *,
        idempotency_key: str | None = None,
        **job: Unpack[JobArguments],
    ) -> Job:
        """Upload a local file and submit it. It is streamed, so it need not fit in memory."""
        fields = {k: v if isinstance(v, str) else json.dumps(v) for k, v in _as_json(job).items()}
        name = os.fsencode(Path(path).name).decode(errors="replace")
        with Path(path).open("rb") as file:
            files, headers = {"file": (name, file)}, _idempotency(idempotency_key)
            return self._call(Job, "POST", "/v1/jobs", data=fields, files=files, headers=headers)

    def job(self, job_id: str) -> Job:
        return self._call(Job, "GET", _path(job_id))

    def jobs(
        self,
        *,
        status: Collection[Status] = (),
        tags: Mapping[str, str] | None = None,
        name: str | None = None,
        review: Review | None = None,
        max_confidence: float | None = None,
        has: str | Collection[str] = (),
        lacks: str | Collection[str] = (),
        created_after: date | None = None,
        created_before: date | None = None,
        order: Order = "newest",
    ) -> Iterator[Job]:
        """The jobs that pass every filter. A date, or a time with no zone, is in UTC."""
        given = {
            "status": list(status),
            "tag": _pairs(tags),
            "name": name,
            "review": review,
            "max_confidence": max_confidence,
            "has": _names(has),
            "lacks": _names(lacks),
            "created_after": created_after and created_after.isoformat(),
            "created_before": created_before and created_before.isoformat(),
            "order": order,
            "limit": _PAGE_SIZE,
        }
        query = {key: value for key, value in given.items() if value is not None}
        while True:
            page = self._call(JobPage, "GET", "/v1/jobs", params=query)
            yield from page.jobs
            if page.next is None:
                return
            query["cursor"] = page.next

    def update(
        self,
        job_id: str,
        *,
        name: str | None = None,
        tags: Mapping[str, str] | None = None,
        review: Review | None = None,
    ) -> Job:
        """Change what is given. `tags` replace the job's, and `review` holds for its video."""
        body = {"name": name, "tags": None if tags is None else dict(tags), "review": review}
        return self._call(Job, "PATCH", _path(job_id), json=body)

    def truth(self, *, tags: Mapping[str, str] | None = None) -> str:
        """The approved titles with all of these tags, as a truth file for `tailslate score`."""
        return self._send("GET", "/v1/truth", params={"tag": _pairs(tags)}).text

    def search(
        self,
        query: str,
        *,
        in_: Place | Collection[Place] = (),
        tags: Mapping[str, str] | None = None,
        limit: int = 20,
    ) -> list[Hit]:
        """What is shown, written or said in the jobs with all of these tags, best first."""
        params = {"q": query, "in": _names(in_), "tag": _pairs(tags), "limit": limit}
        found = self._call(Hits, "GET", "/v1/search", params=params)
        for warning in found.warnings:
            logging.getLogger(__name__).warning("%s", warning)
        return found.hits

    def tasks(self, job_id: str) -> Iterator[Task]:
        """The job's tasks in order, each with its attempts, worker and times."""
        query: dict[str, str] = {}
        while True:
            page = self._call(TaskPage, "GET", _path(job_id, "/tasks"), params=query)
            yield from page.tasks
            if page.next is None:
                return
            query = {"cursor": page.next}

    def events(self, job_id: str, after: int = 0) -> Iterator[Event]:
        """The job's events, each once and in order, until it ends. A broken stream is resumed."""
        while True:
            stream = self._send("GET", _path(job_id, "/events"), True, params={"after": after})
            with closing(stream), suppress(httpx.TransportError):
                if stream.status_code == httpx.codes.NO_CONTENT:
                    return
                for event in _parse_events(stream.iter_bytes()):
                    after = event.sequence
                    yield event
                continue
            time.sleep(_RETRY_DELAY_S)

    def wait(self, job_id: str) -> Job:
        """Wait until the job has succeeded, failed or been cancelled, and return it."""
        for _ in self.events(job_id):
            pass
        return self.job(job_id)

    def result(self, job_id: str, *, corrected: bool = True) -> Result:
        return Result.model_validate_json(self.export(job_id, "json", corrected=corrected))

    def export(self, job_id: str, format: str, *, corrected: bool = True) -> str:
        query = {"format": format, "corrected": corrected}
        return self._send("GET", _path(job_id, "/result"), params=query).text

    def corrections(self, job_id: str) -> Corrections:
        """The corrections of the job's video. All jobs of one video share them."""
        return self._call(Corrections, "GET", _path(job_id, "/corrections"))

    def correct(
        self, job_id: str, corrections: Sequence[Correction], *, revision: int
    ) -> Corrections:
        """Replace the corrections. Fails with status 412 if `revision` is not the latest."""
        body = {"corrections": [each.model_dump(mode="json") for each in corrections]}
        if_match = {"If-Match": f'"{revision}"'}
        return self._call(
            Corrections, "PUT", _path(job_id, "/corrections"), json=body, headers=if_match
        )

    def cancel(self, job_id: str) -> Job:
        return self._call(Job, "POST", _path(job_id, "/cancel"))

    def retry(self, job_id: str, source: str | None = None) -> Job:
        """Resume a failed or cancelled job. `source` gives its video a new URL."""
        return self._call(Job, "POST", _path(job_id, "/retry"), json={"source": source})

    def delete(self, job_id: str) -> None:
        self._send("DELETE", _path(job_id))

    def pools(self) -> Pools:
        return self._call(Pools, "GET", "/v1/pools")

    def pool_history(self) -> list[PoolSample]:
        return self._call(PoolHistory, "GET", "/v1/pools/history").samples

    def set_pool(
        self, name: PoolName, *, policy: Fields | None = None, resources: Fields | None = None
    ) -> Pool:
        """Replace the pool's overrides of its policy or resources. `{}` restores the defaults."""
        body = {"policy": policy, "resources": resources}
        return self._call(Pool, "PUT", f"/v1/pools/{quote(name, safe='')}", json=body)

    def _call(self, answer: type[_Answer], method: str, path: str, **parts: Any) -> _Answer:
        return answer.model_validate_json(self._send(method, path, **parts).content)

    def _send(self, method: str, path: str, stream: bool = False, **parts: Any) -> httpx.Response:
        request = self._http.build_request(method, path, **parts)
        deadline = time.monotonic() + self._patience_s
        while True:
            try:
                response = self._http.send(request, stream=stream)
                self._has_answered = True
                if response.is_success:
                    return response
                error, delay_s = _error_of(response), _retry_after_s(response)
                retryable = response.status_code in _RETRYABLE_STATUSES
            except httpx.TransportError as failure:
                place = request.url.netloc.decode()
                error = ApiError(f"cannot reach the API at {place}: {str(failure) or 'timed out'}")
                # An address that has never answered is more likely wrong than restarting.
                delay_s, retryable = _RETRY_DELAY_S, self._has_answered
            if not retryable or time.monotonic() + delay_s > deadline:
                raise error
            time.sleep(delay_s)


def _path(job_id: str, rest: str = "") -> str:
    """The id is escaped, so that none (not even ".." or "") can lead to another route."""
    return f"/v1/jobs/{quote(job_id, safe='').replace('.', '%2E') or '%20'}{rest}"


def _names(given: str | Collection[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _pairs(tags: Mapping[str, str] | None) -> list[str]:
    return [f"{key}={value}" for key, value in (tags or {}).items()]


def _idempotency(key: str | None) -> dict[str, str]:
    """Every submission has a key, so that repeating it cannot make a second job."""
    return {"Idempotency-Key": key or str(uuid.uuid4())}


def _as_json(job: JobArguments) -> dict[str, object]:
    body: dict[str, object] = dict(job)
    if "tags" in job:
        body["tags"] = dict(job["tags"])
    if "webhook" in job:
        body["webhook"] = job["webhook"].model_dump()
    return body


def _parse_events(chunks: Iterator[bytes]) -> Iterator[Event]:
    """Not `iter_lines`: it splits at U+2028, which JSON may hold, and yields a cut-off line."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                yield Event.model_validate_json(line.removeprefix(b"data:"))


def _error_of(response: httpx.Response) -> ApiError:
    detail = f"the server answered {response.status_code} {response.reason_phrase}"
    with closing(response), suppress(ValueError, KeyError, TypeError):
        detail = json.loads(response.read())["detail"]
    return ApiError(str(detail), response.status_code)


def _retry_after_s(response: httpx.Response) -> float:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else _RETRY_DELAY_S
