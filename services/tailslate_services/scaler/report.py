"""The former home of the scaler's report, which `api/routes/pools.py` still imports."""

from tailslate_services.scaler.figures import Report

__all__ = ["Report"]
