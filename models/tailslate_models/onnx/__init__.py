"""Writing ONNX graphs, and reading the weights that go into them."""
