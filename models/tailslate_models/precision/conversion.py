"""The three steps to serving a model in a lower precision: `convert`, `check` and `use`."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import onnx

from tailslate_models.checking import gate, runtime
from tailslate_models.checking.samples import Samples
from tailslate_models.errors import ModelError
from tailslate_models.library import ModelLibrary
from tailslate_models.model import Criterion, Model, Precision
from tailslate_models.precision import int8
from tailslate_models.precision.fp16 import to_fp16
from tailslate_models.store.record import Conversion, Record

# The fractions of the layers to try in int8, in turn, until the outputs are close enough.
_FRACTIONS = (1, 0.85, 0.7, 0.5, 0.3, 0.15)
# A conversion scores too well on its calibration samples, so there it gets half the tolerance.
_CALIBRATION_MARGIN = 0.5

_log = logging.getLogger("tailslate_models")


def convert(
    library: ModelLibrary,
    record: Record,
    precision: Precision,
    samples: Path | None,
    criteria: Mapping[str, Criterion],
    plain: bool,
) -> Record:
    """Convert the current version's original. Int8 is calibrated on every second sample.

    With `plain`, int8 quantises every layer and does no smoothing, however much accuracy is lost.
    """
    original = _with_criteria(record.original, criteria)
    name = original.id.name
    if original.kind != "onnx" or original.trees:
        kind = "trees" if original.trees else "an ensemble; convert its models, then add it again"
        raise ModelError(f"only neural networks have other precisions, and {name} is {kind}")
    network = onnx.load(original.path)
    if precision == "fp16":
        graph = to_fp16(network).SerializeToString(deterministic=True)
    elif samples is None or len(inputs := Samples.load(samples)) < 2:
        raise ModelError("int8 is calibrated on real inputs; give --video or --csv")
    else:
        graph = _to_int8(original, int8.prepare(network), inputs[::2], plain)
    path = library.store.write(graph, ".onnx")
    return _save(library, record, Conversion(as_conversion(original, precision, path)))


def as_conversion(original: Model, precision: Precision, path: Path) -> Model:
    """The model whose converted graph is at `path`, which is named by its hash."""
    return replace(
        original,
        id=replace(original.id, sha256=path.stem),
        path=path,
        precision=precision,
        original=original.path,
        instances=None,
    )


def _to_int8(model: Model, network: onnx.ModelProto, samples: Samples, plain: bool) -> bytes:
    layers = int8.calibrate(network, samples)
    if plain:
        return bytes(int8.quantise(network, layers, smooth=False).SerializeToString())
    expected = runtime.answers(model.path, samples)
    for count in dict.fromkeys(max(1, round(fraction * len(layers))) for fraction in _FRACTIONS):
        graph = bytes(int8.quantise(network, layers[:count], smooth=True).SerializeToString())
        found = runtime.answers(graph, samples)
        findings = gate.compare(model.outputs, expected, found, samples.labels)
        _log.info("%d of %d layers in int8: %s", count, len(layers), "; ".join(map(str, findings)))
        if all(finding.within(_CALIBRATION_MARGIN) for finding in findings):
            break
    return graph


def check(
    library: ModelLibrary,
    record: Record,
    precision: Precision,
    samples: Path,
    criteria: Mapping[str, Criterion],
) -> list[gate.Finding]:
    """Compare a conversion with its original on stored samples, and record whether it passed."""
    model = replace(
        _with_criteria(_find_conversion(record, precision).model, criteria), samples=samples
    )
    inputs = Samples.load(samples)
    expected, found = (runtime.answers(m.path, inputs) for m in (record.original, model))
    findings = gate.compare(model.outputs, expected, found, inputs.labels)
    _save(library, record, Conversion(model, all(finding.passed for finding in findings)))
    return findings


def use(library: ModelLibrary, record: Record, precision: Precision) -> Model:
    """Make this precision the next version, unless it is current already."""
    model = in_precision(record, precision)
    if model.path == record.current.path:
        return record.current
    return library.store.append(model, f"in {precision}")


def in_precision(record: Record, precision: Precision) -> Model:
    """The current version in a precision. Raises unless that has passed its check."""
    if precision == "fp32":
        return record.original
    conversion = _find_conversion(record, precision)
    if not conversion.passed:
        state = "has not been checked" if conversion.passed is None else "failed its check"
        raise ModelError(f"{record.current.id.name} in {precision} {state}, so it is not served")
    # The original may have been added again since, with another batch size.
    return replace(conversion.model, max_batch_size=record.original.max_batch_size)


def _save(library: ModelLibrary, record: Record, conversion: Conversion) -> Record:
    name = conversion.model.id.name
    return library.store.update(name, lambda latest: (latest or record).with_conversion(conversion))


def _find_conversion(record: Record, precision: Precision) -> Conversion:
    if conversion := record.current_conversions().get(precision):
        return conversion
    raise ModelError(f"{record.current.id.name} has not been converted to {precision}")


def _with_criteria(model: Model, criteria: Mapping[str, Criterion]) -> Model:
    names = [spec.name for spec in model.outputs]
    if unknown := criteria.keys() - set(names):
        raise ModelError(f"no output is named {min(unknown)}; there are {', '.join(names)}")
    outputs = (replace(s, criterion=criteria.get(s.name, s.criterion)) for s in model.outputs)
    return replace(model, outputs=tuple(outputs))
