"""What can go wrong, told apart by what the caller should do. The same on every back end."""


class ConnectorError(Exception):
    """The root of the connector's errors. Raised as itself when a model fails to load or run."""


class NoReplicaError(ConnectorError):
    """No replica could answer. The request is not at fault, and may succeed later."""


class NoSuchModelError(ConnectorError):
    """The back end is up, and does not have the model."""


class BadTensorError(ConnectorError):
    """The tensors' names, types or shapes do not fit the model. Trying again cannot help."""
