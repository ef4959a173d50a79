import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import onnxruntime
import psutil
import pytest
from tritonclient import grpc
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from tailslate_models import LocalTriton, ModelError, TritonUnavailableError, fetch
from tailslate_models.builtin.catalog import standard_models
from tailslate_models.checking.samples import synthetic_samples
from tests.servers import eventually, free_port
from tests.servers.triton import POISON, metric, replica, toy_model

OWNER = """
import pathlib, sys
from tailslate_models import LocalTriton
from tests.servers.triton import toy_model
with LocalTriton([toy_model(pathlib.Path(sys.argv[1]))]) as triton:
    print(triton.pid, flush=True)
    sys.stdin.read()
"""


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return toy_model(tmp_path_factory.mktemp("models"), work=30)


@pytest.fixture(scope="module")
def triton(toy):
    with replica([toy]) as triton:
        yield triton


def infer(triton, model, array):
    tensor = grpc.InferInput(model.inputs[0].name, array.shape, np_to_triton_dtype(array.dtype))
    tensor.set_data_from_numpy(array)
    with grpc.InferenceServerClient(triton.address) as client:
        result = client.infer(model.id.served_name, [tensor], client_timeout=120)
    return result.as_numpy(model.outputs[0].name)


def infer_at_once(triton, model, arrays):
    with ThreadPoolExecutor(len(arrays)) as threads:
        return [threads.submit(infer, triton, model, array) for array in arrays]


class Footprint:
    """The processes, shared memory and run folder of a server."""

    def __init__(self, pid):
        server = psutil.Process(pid)
        self.processes = [server.parent(), server, *server.children(recursive=True)]
        self.files = [Path(m.path) for m in server.memory_maps() if m.path.startswith("/dev/shm")]
        self.files.append(Path(f"/proc/{pid}/fd/2").readlink().parent)
        assert len(self.processes) >= 3
        assert len(self.files) >= 2

    def left(self):
        return [*filter(self._runs, self.processes), *filter(Path.exists, self.files)]

    @staticmethod
    def _runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False


def test_the_real_models_answer_as_they_do_in_process():
    models = [fetch(name) for name in standard_models()]
    with replica(models) as triton:
        for model in models:
            ((name, batch),) = synthetic_samples(model.inputs, 2).tensors.items()
            session = onnxruntime.InferenceSession(model.path)
            alone = [session.run(None, {name: item[None]})[0][0] for item in batch]
            np.testing.assert_allclose(infer(triton, model, batch), alone, rtol=0, atol=1e-6)


def test_concurrent_requests_run_together_and_get_their_own_rows(triton, toy):
    arrays = [np.full((1 + i % 3, 4 + i % 2), i, np.float32) for i in range(12)]
    before = metric(triton, "nv_inference_exec_count", toy)
    for array, answer in zip(arrays, infer_at_once(triton, toy, arrays), strict=True):
        np.testing.assert_array_equal(answer.result(), 2 * array, strict=True)
    assert 0 < metric(triton, "nv_inference_exec_count", toy) - before < len(arrays)


def test_a_bad_request_does_not_fail_the_others_in_its_batch(triton, toy):
    values = [0, 1, 2, POISON, 4, 5, 6, 7]
    before = metric(triton, "nv_inference_exec_count", toy)
    answers = infer_at_once(triton, toy, [np.float32([[value]]) for value in values])
    with pytest.raises(InferenceServerException, match="INVALID_ARGUMENT"):
        answers.pop(3).result()
    assert [answer.result().item() for answer in answers] == [0, 2, 4, 8, 10, 12, 14]
    assert metric(triton, "nv_inference_exec_count", toy) - before < len(answers)


def test_it_listens_on_loopback_only(triton):
    sockets = psutil.Process(triton.pid).net_connections()
    hosts = [s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == "LISTEN"]
    assert hosts == ["127.0.0.1"] * 3


def test_the_port_of_another_triton_is_not_shared(triton, toy):
    port = int(triton.address.split(":")[1])
    with pytest.raises(ModelError, match=f"grpc port {port}.*in use"):
        LocalTriton([toy], grpc_port=port).start()


@pytest.mark.parametrize("kind", ["grpc", "http", "metrics"])
def test_a_taken_port_is_named(toy, kind):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ModelError, match=f"{kind} port {port}.*in use"):
            LocalTriton([toy], **{f"{kind}_port": port}).start()


def test_it_outlives_the_thread_that_started_it_and_stops_without_trace(toy):
    with ExitStack() as stack:
        with ThreadPoolExecutor(1) as thread:
            triton = thread.submit(stack.enter_context, replica([toy], instances=2)).result()
        assert infer(triton, toy, np.float32([[3]])) == 6
        footprint = Footprint(triton.pid)
    assert not footprint.left()
    assert triton.wait() == 0


def test_a_killed_server_leaves_nothing_and_can_restart_on_its_port(toy):
    port = free_port()
    with replica([toy], grpc_port=port) as triton:
        footprint = Footprint(triton.pid)
        os.kill(triton.pid, signal.SIGKILL)
        assert triton.wait() == 128 + signal.SIGKILL
        assert not footprint.left()
        triton.start()
        assert triton.address == f"127.0.0.1:{port}"
        assert infer(triton, toy, np.float32([[3]])) == 6


@pytest.mark.usefixtures("triton")  # Skips where there is no build.
def test_a_killed_owner_leaves_nothing(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", OWNER, tmp_path],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as owner:
        footprint = Footprint(int(owner.stdout.readline()))
        owner.kill()
    eventually(lambda: not footprint.left())


def test_a_model_that_cannot_load_fails_the_start_with_tritons_reason(tmp_path):
    model = toy_model(tmp_path)
    model.path.write_text("not ONNX")
    with pytest.raises(ModelError, match=r"(?s)exited.*INVALID_PROTOBUF"), replica([model]):
        pass


@pytest.mark.usefixtures("triton")
def test_a_start_that_takes_too_long_is_given_up(toy, monkeypatch):
    monkeypatch.setattr("tailslate_models.triton.server._START_TIMEOUT_S", 0)
    slow = LocalTriton([toy])
    with pytest.raises(ModelError, match="not ready after 0 s"):
        slow.start()
    assert not psutil.pid_exists(slow.pid)


def test_a_platform_with_no_build_is_told_so(toy, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    with pytest.raises(TritonUnavailableError, match="no build for Darwin"):
        LocalTriton([toy]).start()


@pytest.mark.usefixtures("triton")
def test_a_machine_with_no_suitable_python_is_told_so(toy, monkeypatch):
    monkeypatch.setattr("tailslate_models.triton.install._PYTHONS", ("3.0",))
    with pytest.raises(TritonUnavailableError, match=r"needs Python 3\.0"):
        LocalTriton([toy]).start()


@pytest.mark.usefixtures("triton")
def test_a_failed_installation_says_why(toy, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(TritonUnavailableError, match=r"cannot set up Triton: pip failed.*numpy"):
        LocalTriton([toy], cache_dir=tmp_path).start()
