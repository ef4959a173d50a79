"""The only code that calls TensorRT, for versions 10.12 to 11.

    python builder.py                        prints TensorRT's version
    python builder.py ONNX PLAN PROFILE      PROFILE is JSON: {input: [smallest, usual, largest]}

It runs as a separate process, so that a crash ends only the build, and the GPU's memory is freed.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import json
import sys
from pathlib import Path

import tensorrt as trt


def build(graph: str, plan: str, shapes: dict[str, list[list[int]]]) -> None:
    logger = trt.Logger(trt.Logger.WARNING)
    builder = trt.Builder(logger)
    # Take each layer's precision from the graph. Version 11 always does, and ignores the flag.
    network = builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
    parser = trt.OnnxParser(network, logger)
    if not parser.parse_from_file(graph):
        sys.exit("; ".join(str(parser.get_error(index)) for index in range(parser.num_errors)))

    profile = builder.create_optimization_profile()
    for name, (smallest, usual, largest) in shapes.items():
        profile.set_shape(name, trt.Dims(smallest), trt.Dims(usual), trt.Dims(largest))
    config = builder.create_builder_config()
    config.add_optimization_profile(profile)

    engine = builder.build_serialized_network(network, config)
    if engine is None:
        sys.exit(1)  # The logger has said why.
    Path(plan).write_bytes(engine)


if __name__ == "__main__":
    if sys.argv[1:]:
        build(sys.argv[1], sys.argv[2], json.loads(sys.argv[3]))
    else:
        print(trt.__version__)
