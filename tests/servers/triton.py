"""Real Triton replicas, and a tiny model for them to serve."""

import re
from contextlib import contextmanager

import httpx
import numpy as np

from tailslate_models import LocalTriton, Model, ModelId, TensorSpec, TritonUnavailableError
from tailslate_models.onnx.graph import Graph
from tests.servers import unavailable

POISON = -np.inf


@contextmanager
def replica(models, **options):
    """A started LocalTriton. Unless `options` differ, it has only `models`, on one thread each."""
    triton = LocalTriton(models, **{"threads": 1, "follow": False, **options})
    try:
        triton.start()
    except TritonUnavailableError as error:
        unavailable(str(error))
    try:
        yield triton
    finally:
        triton.stop()


def metric(triton, name, model=None):
    """The sum of a Prometheus metric, for all models or one: a Model or its served name.

    Triton counts a warm-up as an inference, so counts start at 1 for each instance of a model.
    """
    if isinstance(model, Model):
        model = model.id.served_name
    text = httpx.get(triton.metrics_url, trust_env=False, timeout=60).raise_for_status().text
    samples = re.findall(rf"^{re.escape(name)}(\{{.*\}})? (\S+)$", text, re.MULTILINE)
    return float(sum(float(n) for labels, n in samples if not model or f'"{model}"' in labels))


def toy_model(folder, name="toy", *, version=1, shape=(-1,), max_batch_size=8, factor=2, work=0):
    """A model from float32 `x` [N, *shape] to `y = factor * x`. An `x` that holds POISON fails.

    Each unit of `work` adds a few milliseconds to an inference, whatever the size of its batch.
    """
    graph = Graph()
    is_poison = graph.cast(graph.op("Equal", "x", graph.constant(POISON)), np.int64)
    factors = graph.op("Gather", graph.constant([factor]), is_poison)
    if work:
        # Zeros that depend on the input, so that they are not worked out at load time.
        zero = graph.cast(graph.op("ReduceMax", is_poison, keepdims=0), np.float32)
        matrix = graph.op("Expand", zero, graph.constant([512, 512], np.int64))
        for _ in range(work):
            matrix = graph.op("MatMul", matrix, matrix)
        factors = graph.op("Add", factors, graph.op("ReduceMax", matrix, keepdims=0))
    graph.op("Mul", "x", factors, name="y")

    inputs = (TensorSpec("x", "float32", shape, warmup_shape=tuple(map(abs, shape))),)
    outputs = (TensorSpec("y", "float32", shape),)
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{name}.draft"
    model_id = ModelId(name, version, graph.save(draft, inputs, outputs))
    path = draft.replace(folder / f"{model_id.served_name}.onnx")
    return Model(model_id, path, inputs, outputs, max_batch_size)
