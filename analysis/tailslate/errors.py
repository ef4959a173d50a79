"""What can go wrong in an analysis, apart from its models."""


class TailslateError(Exception):
    """The root of our errors. The message is one line, fit to show to a user."""


class SourceError(TailslateError):
    """The bytes could not be had. Another try may succeed."""


class VideoError(TailslateError):
    """The bytes hold no video that can be read. Another try will fail too."""


class PipelineError(TailslateError):
    """A pipeline is unknown, was given bad options, or broke the contract."""
