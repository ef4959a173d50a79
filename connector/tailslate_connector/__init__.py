"""Runs a model by name, on a pool of Triton replicas or in this process."""

from tailslate_connector.connector import Connector
from tailslate_connector.errors import (
    BadTensorError,
    ConnectorError,
    NoReplicaError,
    NoSuchModelError,
)
from tailslate_connector.in_process import InProcess
from tailslate_connector.pool import TritonPool
from tailslate_connector.tensors import Tensor, Tensors
from tailslate_connector.tls import Tls

__all__ = [
    "BadTensorError",
    "Connector",
    "ConnectorError",
    "InProcess",
    "NoReplicaError",
    "NoSuchModelError",
    "Tensor",
    "Tensors",
    "Tls",
    "TritonPool",
]
