"""What this package raises."""


class ModelError(Exception):
    """A model could not be fetched, built or served. The message names the cause."""


class TritonUnavailableError(ModelError):
    """This platform has no Triton build, or the build could not be set up."""
