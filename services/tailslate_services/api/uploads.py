"""Request bodies, read as they arrive and never beyond their limits."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from tailslate_services.api.problems import invalid

Model = TypeVar("Model", bound=BaseModel)

# A job's description is copied into each of its events, so it must fit a Kafka message with ease.
MAX_BODY_BYTES = 64 * 1024
_SILENCE_S = 60


async def read_json(request: Request, kind: type[Model], limit: int = MAX_BODY_BYTES) -> Model:
    """An empty body stands for `{}`."""
    excess = f"the body is over the limit of {limit:,} bytes"
    body = b"".join([chunk async for chunk in _chunks(request, limit, excess)])
    return validate(kind, parse_json(body or b"{}", "the body"))


def parse_json(text: bytes | str, what: str) -> object:
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise HTTPException(422, f"{what} is not valid JSON: {error}") from None


def validate(kind: type[Model], value: object) -> Model:
    try:
        return kind.model_validate(value)
    except ValidationError as error:
        raise invalid(error) from None


@dataclass
class _Part:
    headers: bytearray = field(default_factory=bytearray)
    name: str = ""
    value: bytearray = field(default_factory=bytearray)


class Form:
    """A multipart form whose part `file` is streamed. Starlette's would spool it to a disk."""

    def __init__(self, request: Request, max_file_bytes: int) -> None:
        self.fields: list[tuple[str, str]] = []
        """Those read so far. They may come before the file or after it."""
        self.filename: str | None = None
        self._excess = f"the upload is over the limit of {max_file_bytes:,} bytes"
        self._body = _chunks(request, max_file_bytes + MAX_BODY_BYTES, self._excess)
        self._file_room, self._field_room = max_file_bytes, MAX_BODY_BYTES
        self._pieces: list[bytes] = []
        self._part = _Part()
        self._ended = False

        _, parameters = parse_options_header(request.headers["Content-Type"])
        if not 0 < len(boundary := parameters.get(b"boundary", b"")) <= 70:
            raise HTTPException(400, "the form's Content-Type needs a boundary")
        self._parser = MultipartParser(
            boundary,
            {
                "on_header_field": _sliced(self._add_header),
                "on_header_value": _sliced(self._add_header),
                "on_header_end": lambda: self._add_header(b"\n"),
                "on_headers_finished": self._begin_part,
                "on_part_data": _sliced(self._add_data),
                "on_part_end": self._end_part,
                "on_end": self._end,
            },
        )

    async def read_up_to_file(self) -> str:
        """Returns the file's name."""
        while self.filename is None:
            if not await self._read():
                raise HTTPException(422, "the form needs the video, in a part named `file`")
        return self.filename

    async def file(self) -> AsyncIterator[bytes]:
        """The file's bytes. When they end, the whole form has been read."""
        while self._pieces or await self._read():
            pieces, self._pieces = self._pieces, []
            for piece in pieces:
                yield piece

    async def _read(self) -> bool:
        if chunk := await anext(self._body, None):
            try:
                self._parser.write(chunk)
            except FormParserError as error:
                raise HTTPException(400, f"the form is malformed: {error}") from None
        elif not self._ended:
            raise HTTPException(400, "the form is cut short")
        return bool(chunk)

    def _add_header(self, data: bytes) -> None:
        self._spend(len(data))
        self._part.headers += data

    def _begin_part(self) -> None:
        wanted = b"content-disposition"  # The parser drops the colon after it.
        lines = [
            line for line in self._part.headers.split(b"\n") if line.lower().startswith(wanted)
        ]
        _, parameters = parse_options_header(bytes(lines[0][len(wanted) :]) if lines else b"")
        self._part.name = parameters.get(b"name", b"").decode(errors="replace")
        if self._part.name == "file":
            if self.filename is not None:
                raise HTTPException(422, "a job has one video, and the form has several")
            self.filename = parameters.get(b"filename", b"").decode(errors="replace")
        elif b"filename" in parameters and self._part.name not in {"options", "tags", "webhook"}:
            raise HTTPException(422, "the form needs the video in a part named `file`")

    def _add_data(self, data: bytes) -> None:
        if self._part.name != "file":
            self._spend(len(data))
            self._part.value += data
            return
        self._file_room -= len(data)
        if self._file_room < 0:
            raise HTTPException(413, self._excess)
        self._pieces.append(data)

    def _end_part(self) -> None:
        part, self._part = self._part, _Part()
        if part.name != "file":
            self.fields.append((part.name, part.value.decode(errors="replace")))

    def _end(self) -> None:
        self._ended = True

    def _spend(self, size: int) -> None:
        self._field_room -= size
        if self._field_room < 0:
            raise HTTPException(413, f"the fields are over the limit of {MAX_BODY_BYTES:,} bytes")


def _sliced(take: Callable[[bytes], None]) -> Callable[[bytes, int, int], None]:
    return lambda data, start, end: take(data[start:end])


async def _chunks(request: Request, limit: int, excess: str) -> AsyncIterator[bytes]:
    if int(request.headers.get("Content-Length", 0)) > limit:
        raise HTTPException(413, excess)
    stream = request.stream()
    while True:
        try:
            async with asyncio.timeout(_SILENCE_S):
                chunk = await anext(stream, b"")
        except TimeoutError:
            raise HTTPException(408, f"nothing of the body came for {_SILENCE_S} s") from None
        if not chunk:
            return
        limit -= len(chunk)
        if limit < 0:
            raise HTTPException(413, excess)
        yield chunk
