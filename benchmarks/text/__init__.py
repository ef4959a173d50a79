"""`text` on a rendered roll of credits: `python -m benchmarks.text`."""
