"""The services' logs, on stderr as JSON lines or text, with the secrets in URLs removed."""

import logging
import re
import sys

import structlog
from structlog.typing import EventDict, Processor

from tailslate.media.http import redact
from tailslate_services.settings.platform import LogSettings

_URL = re.compile(r"[A-Za-z][\w+.-]{0,20}://\S+")

# Libraries' lower levels are silenced, because our own log lines report the same events.
_LIBRARY_LEVELS = {
    "aiokafka": logging.CRITICAL,
    "alembic": logging.WARNING,
    "dbos": logging.WARNING,
    "httpcore": logging.WARNING,
    "httpx": logging.WARNING,
    "python_multipart": logging.ERROR,
    "uvicorn": logging.WARNING,
}


def without_secrets(text: str) -> str:
    return _URL.sub(lambda url: redact(url[0]), text)


def set_up_logs(settings: LogSettings) -> None:
    """Configure structlog, and send libraries' logs through the same formatter."""
    terminal = sys.stderr.isatty()
    as_text = settings.log_format == "text" or (settings.log_format == "auto" and terminal)
    render: Processor = (
        structlog.dev.ConsoleRenderer(colors=terminal, pad_event_to=0)
        if as_text
        else structlog.processors.JSONRenderer()
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[
                structlog.contextvars.merge_contextvars,
                structlog.stdlib.add_log_level,
                structlog.processors.TimeStamper("%H:%M:%S" if as_text else "iso", utc=not as_text),
                structlog.processors.format_exc_info,
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                _remove_secrets,
                render,
            ]
        )
    )
    logging.basicConfig(handlers=[handler], level=settings.log_level.upper(), force=True)
    logging.captureWarnings(True)
    for name, level in _LIBRARY_LEVELS.items():
        logging.getLogger(name).setLevel(level)
    logging.getLogger("dbos").addHandler(logging.NullHandler())  # Or it adds one of its own.
    structlog.configure(
        processors=[structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
    )


def _remove_secrets(logger: object, method: str, entry: EventDict) -> EventDict:
    return {k: without_secrets(v) if isinstance(v, str) else v for k, v in entry.items()}
