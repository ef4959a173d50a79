"""Video analysis as a library. The names here are its public surface; the modules are not."""

from importlib import import_module
from typing import TYPE_CHECKING

from tailslate.contract import Batch, Look, Models, Pipeline, Pixels, Seen
from tailslate.errors import PipelineError, SourceError, TailslateError, VideoError
from tailslate.markers import MarkerType
from tailslate.result import Marker, Result
from tailslate.video import Span, Video

if TYPE_CHECKING:
    from tailslate.analyzer import Analyzer, analyze
else:

    def __getattr__(name: str) -> object:
        """Load the decoder only for programs that analyse, not for those that read results."""
        if name in {"Analyzer", "analyze"}:
            return getattr(import_module("tailslate.analyzer"), name)
        raise AttributeError(f"module 'tailslate' has no attribute {name!r}")


__all__ = [
    "Analyzer",
    "Batch",
    "Look",
    "Marker",
    "MarkerType",
    "Models",
    "Pipeline",
    "PipelineError",
    "Pixels",
    "Result",
    "Seen",
    "SourceError",
    "Span",
    "TailslateError",
    "Video",
    "VideoError",
    "analyze",
]
