"""TensorRT engines: finding this machine's GPU, and building and caching engines for it."""
