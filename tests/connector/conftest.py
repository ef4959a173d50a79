import socket

import pytest

from tests.connector import graphs
from tests.servers.triton import replica, toy_model


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="package")
def toy(folder):
    """Doubles its input, slowly enough for requests to queue."""
    return toy_model(folder, shape=(4,), max_batch_size=8, work=3)


@pytest.fixture(scope="package")
def spin(folder):
    return graphs.servable(graphs.SPIN, folder / "spin.onnx", "steps")


@pytest.fixture(scope="package")
def greedy(folder):
    return graphs.servable(graphs.GREEDY, folder / "greedy.onnx", "size")


@pytest.fixture(scope="package")
def full(toy, spin, greedy):
    """A replica with every model. Tests leave it running."""
    with replica([toy, spin, greedy]) as triton:
        yield triton


@pytest.fixture(scope="package")
def small(toy):
    """A replica with only `toy`. Tests leave it running."""
    with replica([toy]) as triton:
        yield triton


@pytest.fixture
def dns(monkeypatch):
    """The records of the .test domain: from a name to a list of loopback HOST:PORT."""
    records = {}
    getaddrinfo = socket.getaddrinfo

    def resolve(host, *args, **kwargs):
        if not host.endswith(".test"):
            return getaddrinfo(host, *args, **kwargs)
        if host not in records:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [getaddrinfo(*address.split(":"))[0] for address in records[host]]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr("tailslate_connector.discovery.RESOLVE_INTERVAL_S", 0.1)
    return records
