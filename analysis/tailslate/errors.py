"""The errors of an analysis. Those of models and inference are in their own packages."""


class TailslateError(Exception):
    """The base of this package's errors. The message is one line, fit to show to a user."""


class SourceError(TailslateError):
    """The video's file or URL could not be read. A retry may succeed."""


class VideoError(TailslateError):
    """The file holds no video that can be decoded. A retry would fail too."""


class FrameTooLargeError(VideoError):
    """A frame has more pixels than the caller allows."""


class PipelineError(TailslateError):
    """A pipeline is unknown, was given bad options, or broke the contract."""
