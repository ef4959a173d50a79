"""Video analysis as a library. Only the names exported here are public; the modules are not."""

from importlib import import_module
from typing import TYPE_CHECKING

from tailslate.contract import Batch, Excerpt, Look, Models, Pipeline, Pixels, Seen, Sound
from tailslate.errors import PipelineError, SourceError, TailslateError, VideoError
from tailslate.markers import MarkerType
from tailslate.result import Marker, Result
from tailslate.video import Span, Video

if TYPE_CHECKING:
    from tailslate.analyzer import Analyzer, analyze
else:

    def __getattr__(name: str) -> object:
        """Import the analyzer on first use, so that reading a result loads no decoder."""
        if name in {"Analyzer", "analyze"}:
            return getattr(import_module("tailslate.analyzer"), name)
        raise AttributeError(f"module 'tailslate' has no attribute {name!r}")


__all__ = [
    "Analyzer",
    "Batch",
    "Excerpt",
    "Look",
    "Marker",
    "MarkerType",
    "Models",
    "Pipeline",
    "PipelineError",
    "Pixels",
    "Result",
    "Seen",
    "Sound",
    "SourceError",
    "Span",
    "TailslateError",
    "Video",
    "VideoError",
    "analyze",
]
