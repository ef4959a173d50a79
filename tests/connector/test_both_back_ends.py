"""What a caller can rely on, whichever back end it has."""

import platform

import numpy as np
import pytest

from tailslate_connector import (
    BadTensorError,
    ConnectorError,
    InProcess,
    NoSuchModelError,
    TritonPool,
)
from tests.connector.graphs import rows
from tests.connector.traffic import double


@pytest.fixture(params=["onnxruntime", "triton"])
def unopened(request, toy, spin, greedy):
    if request.param == "triton":
        connector = TritonPool([request.getfixturevalue("full").address])
    else:
        connector = InProcess({model.id.served_name: model.path for model in (toy, spin, greedy)})
    assert connector.backend == request.param
    return connector


@pytest.fixture
async def connector(unopened):
    async with unopened:
        yield unopened


async def test_models_are_listed_by_name(connector, toy, spin, greedy):
    assert await connector.models() == {model.id.served_name for model in (toy, spin, greedy)}


@pytest.mark.parametrize("count", [1, 21])
async def test_a_batch_of_any_size_is_answered_in_order(connector, toy, count):
    await double(connector, toy, count)


async def test_a_view_is_read_as_it_looks_and_the_answer_is_writable(connector, toy):
    x = rows(6)[::2, ::-1]
    y = (await connector.infer(toy.id.served_name, {"x": x}))["y"]
    np.testing.assert_array_equal(y, 2 * x)
    assert y.flags.writeable


async def test_no_such_model_names_the_ones_there_are(connector, toy):
    with pytest.raises(NoSuchModelError, match=f"'tyo'.*{toy.id.served_name}"):
        await connector.infer("tyo", {"x": rows(1)})


@pytest.mark.parametrize(
    "tensors",
    [
        pytest.param({"z": rows(1)}, id="name"),
        pytest.param({"x": rows(1), "z": rows(1)}, id="extra"),
        pytest.param({"x": rows(1).astype(np.uint8)}, id="type"),
        pytest.param({"x": rows(1).astype(">f4")}, id="byte order"),
        pytest.param({"x": rows(1).astype(complex)}, id="complex"),
        pytest.param({"x": rows(1)[:, :3]}, id="shape"),
        pytest.param({"x": rows(1)[0]}, id="rank"),
        pytest.param({"x": np.full((1, 4), -np.inf, np.float32)}, id="value"),
        pytest.param({"x": rows(1).tolist()}, id="list"),
        pytest.param({"x": np.array(1, np.float32)}, id="scalar"),
        pytest.param({"x": rows(0)}, id="empty"),
        pytest.param({"x": rows(1), "z": rows(2)}, id="ragged"),
        pytest.param({}, id="none"),
    ],
)
async def test_a_bad_tensor_fails_its_own_request_only(connector, toy, tensors):
    with pytest.raises(BadTensorError):
        await connector.infer(toy.id.served_name, tensors)
    await double(connector, toy)


async def test_running_out_of_memory_is_none_of_the_three_kinds(connector, greedy):
    # More than any address space, so the allocation is refused outright.
    with pytest.raises(ConnectorError, match=r"model 'greedy.* failed") as caught:
        await connector.infer(greedy.id.served_name, {"size": np.array([[2**56]])})
    assert caught.type is ConnectorError


async def test_a_closed_connector_says_so(connector, toy):
    await double(connector, toy)
    await connector.aclose()
    with pytest.raises(ConnectorError, match="closed"):
        await double(connector, toy)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86 CPUs are slow with denormals")
async def test_denormal_floats_count_as_zero_in_models_but_not_for_the_caller(connector, toy):
    tiny = np.full((1, 4), 1e-40, np.float32)
    assert not (await connector.infer(toy.id.served_name, {"x": tiny}))["y"].any()
    assert (2 * tiny).all()
