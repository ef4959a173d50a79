"""A route class for FastAPI's body parameters.

By itself, FastAPI reads a body before it checks the caller's key, and parses it only under a JSON
content type, which `curl -d` does not send. Its `max_body_size` answers with no problem document.
"""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from tailslate_services.api.auth import authorize
from tailslate_services.api.limits import MAX_BODY_BYTES, read_chunks
from tailslate_services.api.problems import parse_json


class JsonRoute(APIRoute):
    """Checks the key, and only then reads the body, up to `max_bytes`. An empty body means `{}`."""

    max_bytes = MAX_BODY_BYTES

    def is_json(self, request: Request) -> bool:
        """If not, the body parameter keeps its default, and the route reads the body itself."""
        return True

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def read_and_handle(original: Request) -> Response:
            await authorize(original, self.dependencies)
            request = _JsonRequest(original.scope, original.receive)
            if self.is_json(original):
                chunks = read_chunks(original, "the body", self.max_bytes)
                request.text = b"".join([chunk async for chunk in chunks]) or b"{}"
                MutableHeaders(scope=request.scope)["Content-Type"] = "application/json"
            return await handle(request)

        return read_and_handle if self.body_field else handle


class _JsonRequest(Request):
    text = b""

    async def body(self) -> bytes:
        return self.text

    async def json(self) -> object:
        return parse_json(self.text, "the body")
