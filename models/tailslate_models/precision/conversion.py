"""A conversion's way to being served: it is made, it is checked, and only then is it used."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import onnx

from tailslate_models.checking import gate, runtime
from tailslate_models.checking.samples import Samples
from tailslate_models.errors import ModelError
from tailslate_models.model import Criterion, Model, Precision
from tailslate_models.precision import int8
from tailslate_models.precision.fp16 import to_fp16
from tailslate_models.store.folder import ModelStore
from tailslate_models.store.record import Conversion, Record

# The shares of the layers to try in int8, the least harmful first, until the answers are good.
_SHARES = (1, 0.85, 0.7, 0.5, 0.3, 0.15)
# The samples that calibrated it flatter a conversion, so on them it gets half the allowance.
_MARGIN = 0.5

_log = logging.getLogger("tailslate_models")


def convert(
    store: ModelStore,
    record: Record,
    precision: Precision,
    samples: Samples | None = None,
    *,
    criteria: Mapping[str, Criterion] = {},
    plain: bool = False,
) -> Record:
    """Convert the current version's original. Int8 calibrates on every other one of `samples`."""
    original = _judged_by(record.original, criteria)
    name = original.id.name
    if original.kind != "onnx" or original.trees:
        kind = "trees" if original.trees else "an ensemble; convert its models, then add it again"
        raise ModelError(f"only neural networks have other precisions, and {name} is {kind}")
    network = onnx.load(original.path)
    if precision == "fp16":
        graph = to_fp16(network).SerializeToString(deterministic=True)
    elif samples is None or len(samples) < 2:
        raise ModelError("int8 is calibrated on real inputs; give --video or --csv")
    else:
        graph = _to_int8(original, int8.prepare(network), samples[::2], plain)
    with store.scratch() as scratch:
        (scratch / "model.onnx").write_bytes(graph)
        path = store.keep(scratch / "model.onnx")
    model = replace(
        original,
        id=replace(original.id, sha256=path.stem),
        path=path,
        precision=precision,
        original=original.path,
        instances=None,
    )
    return store.update(name, lambda now: (now or record).with_conversion(Conversion(model)))


def _to_int8(model: Model, network: onnx.ModelProto, samples: Samples, plain: bool) -> bytes:
    layers = int8.calibrate(network, samples)
    if plain:
        return bytes(int8.quantise(network, layers, smooth=False).SerializeToString())
    expected = runtime.answers(model.path, samples)
    for count in dict.fromkeys(max(1, round(share * len(layers))) for share in _SHARES):
        graph = bytes(int8.quantise(network, layers[:count], smooth=True).SerializeToString())
        found = runtime.answers(graph, samples)
        findings = gate.compare(model.outputs, expected, found, samples.labels)
        _log.info("%d of %d layers in int8: %s", count, len(layers), "; ".join(map(str, findings)))
        if all(finding.within(_MARGIN) for finding in findings):
            break
    return graph


def check(
    store: ModelStore,
    record: Record,
    precision: Precision,
    samples: Path,
    criteria: Mapping[str, Criterion] = {},
) -> list[gate.Finding]:
    """Put a conversion to the gate, on samples in the store, and record the verdict."""
    model = replace(_judged_by(_candidate(record, precision).model, criteria), samples=samples)
    inputs = Samples.load(samples)
    expected, found = (runtime.answers(m.path, inputs) for m in (record.original, model))
    findings = gate.compare(model.outputs, expected, found, inputs.labels)
    checked = Conversion(model, all(finding.passed for finding in findings))
    store.update(model.id.name, lambda now: (now or record).with_conversion(checked))
    return findings


def in_precision(record: Record, precision: Precision) -> Model:
    """The current version in a precision, if it may be served."""
    if precision == "fp32":
        return record.original
    conversion = _candidate(record, precision)
    if not conversion.passed:
        state = "has not been checked" if conversion.passed is None else "failed its check"
        raise ModelError(f"{record.current.id.name} in {precision} {state}, so it is not served")
    return conversion.model


def servable(record: Record) -> list[Model]:
    """The original, and each conversion that has passed."""
    return [record.original, *(c.model for c in record.candidates().values() if c.passed)]


def _candidate(record: Record, precision: Precision) -> Conversion:
    if conversion := record.candidates().get(precision):
        return conversion
    raise ModelError(f"{record.current.id.name} has not been converted to {precision}")


def _judged_by(model: Model, criteria: Mapping[str, Criterion]) -> Model:
    names = [spec.name for spec in model.outputs]
    if unknown := criteria.keys() - set(names):
        raise ModelError(f"no output is named {min(unknown)}; there are {', '.join(names)}")
    outputs = (replace(s, criterion=criteria.get(s.name, s.criterion)) for s in model.outputs)
    return replace(model, outputs=tuple(outputs))
