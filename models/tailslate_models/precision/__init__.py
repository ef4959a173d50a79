"""Lower precisions. They go into the ONNX graph, so any runtime computes the same model."""
