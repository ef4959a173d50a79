"""Converting to FP16 and int8. The ONNX graph itself changes, so all runtimes compute the same."""
