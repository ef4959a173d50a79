"""The former home of the scaler's report, which `api/routes/pools.py` still imports."""

from tailslate_services.schemas.scaler import ScalerReport

Report = ScalerReport
