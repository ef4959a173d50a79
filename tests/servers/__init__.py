"""Real servers for the tests, each started on loopback and stopped by its context manager."""

import os
import socket
import time

import pytest


def unavailable(reason):
    """Skip the test, saying how to get the server. In CI a missing server is a failure."""
    if os.environ.get("CI", "").lower() in {"1", "true"}:
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def eventually(condition, timeout_s=120):
    """Poll `condition` until it returns something true, and return that."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {timeout_s} s: {condition}"
        time.sleep(0.05)
    return value
