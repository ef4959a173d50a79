"""Builds the FastAPI app from the routes, and serves it."""

import asyncio
import signal
import socket
from collections.abc import Callable
from importlib.metadata import version
from types import FrameType
from typing import Any

import uvicorn
from fastapi import FastAPI

from tailslate_services.api.platform import Platform
from tailslate_services.api.problems import OPENAPI_RESPONSES, answer_with_problems
from tailslate_services.api.reference.document import INTRODUCTION, complete
from tailslate_services.api.rekognition import route as rekognition
from tailslate_services.api.routes import (
    catalog,
    corrections,
    jobs,
    key,
    monitoring,
    pools,
    review,
    search,
    submission,
    videos,
    web,
)
from tailslate_services.housekeeping.service import housekeeping
from tailslate_services.settings.api import AccessSettings
from tailslate_services.settings.group import SettingsError

# After SIGTERM, how long requests in flight may take: less than an orchestrator's usual 30 s.
_GRACE_S = 20


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if not self.openapi_schema:
            complete(super().openapi())
        return super().openapi()


def create_app(platform: Platform) -> FastAPI:
    app = _App(
        title="Tailslate",
        version=version("tailslate"),
        description=INTRODUCTION,
        docs_url=None,  # FastAPI's viewers load from a CDN. The web app has its own.
        redoc_url=None,
        responses=OPENAPI_RESPONSES,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.platform = platform
    for routes in (submission, jobs, corrections, videos, search, catalog, pools, monitoring, web):
        app.include_router(routes.router)
    app.include_router(key.router)
    app.include_router(review.router)
    app.include_router(rekognition.router)
    app.add_middleware(monitoring.TimeRequests)
    answer_with_problems(app)
    return app


def listen(settings: AccessSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise SettingsError(f"cannot listen on {settings.host}:{settings.port}: {cause}") from None
    # Connections inherit it. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(platform: Platform, listener: socket.socket, on_ready: Callable[[str], None]) -> None:
    """Run the API and its housekeeping until SIGTERM or SIGINT. `on_ready` is given the URL."""

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            platform.stopping = True
            super().handle_exit(sig, frame)

    config = uvicorn.Config(
        create_app(platform), log_config=None, access_log=False, timeout_graceful_shutdown=_GRACE_S
    )
    server = Server(config)

    async def run() -> None:
        async with housekeeping(platform.settings, platform.db, platform.storage, platform.models):
            host, port, *_ = listener.getsockname()
            on_ready(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
            await server.serve([listener])

    # As it exits, uvicorn raises the signal again, and the default handler would kill the process.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, server.handle_exit)
    asyncio.run(run())
