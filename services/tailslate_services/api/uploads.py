"""The multipart form of an upload. Starlette's parser would spool the video to a local disk."""

import re
from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import unquote

from fastapi import HTTPException, Request
from pydantic import ValidationError
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from tailslate_services.api.limits import MAX_BODY_BYTES, ByteLimit, read_chunks
from tailslate_services.api.problems import invalid, parse_json
from tailslate_services.schemas.jobs import JobOptions

_JSON_FIELDS = {"options", "tags", "webhook"}
_CONTENT = {"multipart/form-data": {"schema": {"$ref": "#/components/schemas/JobUpload"}}}
OPENAPI_BODY = {"requestBody": {"required": True, "content": _CONTENT}}


def form_schema(job_request: dict[str, Any]) -> dict[str, Any]:
    """The form's schema is that of the JSON request, with `file` in place of `source`."""
    fields = {name: each for name, each in job_request["properties"].items() if name != "source"}
    fields["file"] = {"type": "string", "format": "binary", "description": "The video."}
    about = {"title": "JobUpload", "description": "Send a field that is an object as JSON."}
    return job_request | about | {"properties": fields, "required": ["file"]}


class UploadForm:
    """Streams the part named `file`, and collects the fields, which may come before or after it."""

    def __init__(self, request: Request, max_file_bytes: int) -> None:
        self._body = read_chunks(request, "the upload", max_file_bytes, overhead=MAX_BODY_BYTES)
        self._file_limit = ByteLimit("the upload is", max_file_bytes)
        self._field_limit = ByteLimit("the fields are", MAX_BODY_BYTES)
        self._name, self._headers, self._value = "", bytearray(), bytearray()  # The current part.
        self._fields: list[tuple[str, str]] = []
        self._filename: str | None = None
        self._file_pieces: list[bytes] = []
        self._ended = False

        _, parameters = parse_options_header(request.headers["Content-Type"])
        if not 0 < len(boundary := parameters.get(b"boundary", b"")) <= 70:  # RFC 2046's limit.
            raise HTTPException(400, "the form's Content-Type needs a boundary")
        self._parser = MultipartParser(
            boundary,
            {
                "on_header_field": self._add_header,
                "on_header_value": self._add_header,
                "on_header_end": lambda: self._add_header(b"\n", 0, 1),
                "on_headers_finished": self._begin_part,
                "on_part_data": self._add_data,
                "on_part_end": self._end_part,
                "on_end": self._end,
            },
        )

    async def read_up_to_file(self) -> str:
        """Returns the file's name."""
        while self._filename is None:
            if not await self._read():
                raise HTTPException(422, "the form needs the video, in a part named `file`")
        return self._filename

    async def file(self) -> AsyncIterator[bytes]:
        """The file's bytes. When they end, the whole form has been read."""
        while self._file_pieces or await self._read():
            pieces, self._file_pieces = self._file_pieces, []
            for piece in pieces:
                yield piece

    def options(self) -> JobOptions:
        """From the fields so far. `pipelines` may be repeated, have commas, or be a JSON array."""
        values: dict[str, object] = {}
        pipelines: list[str] = []
        for name, text in self._fields:
            if name in _JSON_FIELDS or (name == "pipelines" and text.lstrip().startswith("[")):
                values[name] = parse_json(text, name)
            elif name == "pipelines":
                pipelines += filter(None, map(str.strip, text.split(",")))
                values[name] = pipelines
            else:
                values[name] = text
        try:
            return JobOptions.model_validate(values)
        except ValidationError as error:
            raise invalid(error) from None

    async def _read(self) -> bool:
        if chunk := await anext(self._body, None):
            try:
                self._parser.write(chunk)
            except FormParserError as error:
                raise HTTPException(400, f"the form is malformed: {error}") from None
        elif not self._ended:
            raise HTTPException(400, "the form is cut short")
        return bool(chunk)

    def _add_header(self, data: bytes, start: int, end: int) -> None:
        self._field_limit.count(end - start)
        self._headers += data[start:end]

    def _begin_part(self) -> None:
        wanted = b"content-disposition"  # The parser drops the colon after a header's name.
        lines = [line for line in self._headers.split(b"\n") if line.lower().startswith(wanted)]
        _, parameters = parse_options_header(bytes(lines[0][len(wanted) :]) if lines else b"")
        self._name = parameters.get(b"name", b"").decode(errors="replace")
        if self._name == "file":
            if self._filename is not None:
                raise HTTPException(422, "a job has one video, and the form has several")
            escaped = parameters.get(b"filename", b"").decode(errors="replace")
            # The HTML standard escapes only these, and browsers, curl and httpx follow it.
            self._filename = re.sub("%22|%0A|%0D", lambda found: unquote(found[0]), escaped)
        elif b"filename" in parameters and self._name not in _JSON_FIELDS:
            raise HTTPException(422, "the form needs the video in a part named `file`")

    def _add_data(self, data: bytes, start: int, end: int) -> None:
        if self._name == "file":
            self._file_limit.count(end - start)
            self._file_pieces.append(data[start:end])
        else:
            self._field_limit.count(end - start)
            self._value += data[start:end]

    def _end_part(self) -> None:
        if self._name != "file":
            self._fields.append((self._name, self._value.decode(errors="replace")))
        self._headers, self._value = bytearray(), bytearray()

    def _end(self) -> None:
        self._ended = True
