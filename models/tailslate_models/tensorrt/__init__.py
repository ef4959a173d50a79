"""TensorRT engines: which GPU is here, building one for it, and keeping them apart."""
