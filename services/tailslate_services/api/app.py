"""The API put together, and served."""

import asyncio
import signal
import socket
from collections.abc import Callable
from importlib.metadata import version
from types import FrameType

import uvicorn
from fastapi import FastAPI

from tailslate_services.api.openapi import PROBLEMS, complete_document
from tailslate_services.api.platform import Platform
from tailslate_services.api.problems import answer_with_problems
from tailslate_services.api.routes import catalog as catalog_routes
from tailslate_services.api.routes import corrections as correction_routes
from tailslate_services.api.routes import jobs as job_routes
from tailslate_services.api.routes import monitoring
from tailslate_services.api.routes import pools as pool_routes
from tailslate_services.api.routes import videos as video_routes
from tailslate_services.api.routes import web as web_routes
from tailslate_services.housekeeping.service import housekeeping
from tailslate_services.settings.api import AccessSettings
from tailslate_services.settings.group import SettingsError

# After SIGTERM, how long requests in flight may take: less than an orchestrator's usual 30 s.
_GRACE_S = 20


def create_app(platform: Platform) -> FastAPI:
    app = FastAPI(
        title="Tailslate",
        version=version("tailslate"),
        redoc_url=None,
        responses=PROBLEMS,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.platform = platform
    rest = (job_routes, correction_routes, video_routes, catalog_routes, pool_routes)
    for routes in (*rest, monitoring, web_routes):
        app.include_router(routes.router)
    app.add_middleware(monitoring.TimeRequests)
    answer_with_problems(app)
    complete_document(app)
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
    """Answer requests and keep house, until SIGTERM or SIGINT. `on_ready` is given the URL."""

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

    # uvicorn ends by raising the signal again for the handler before its own, which would kill us.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, server.handle_exit)
    asyncio.run(run())
