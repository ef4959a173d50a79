"""The errors of both back ends. Each class calls for a different response from the caller."""


class ConnectorError(Exception):
    """The base of the connector's errors. Raised directly when a model fails to load or run."""


class NoReplicaError(ConnectorError):
    """No replica could answer. The request is not at fault, and may succeed later."""


class NoSuchModelError(ConnectorError):
    """The back end is up, and does not have the model."""


class BadTensorError(ConnectorError):
    """The tensors' names, types or shapes do not fit the model. Trying again cannot help."""
