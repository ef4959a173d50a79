"""A Triton replica as a service: it serves the library's models, and follows new versions."""
