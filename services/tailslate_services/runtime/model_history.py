"""A model's versions and conversions, for both `GET /v1/models` and `tailslate models list`."""

from tailslate_models import CATALOG
from tailslate_models.store.folder import ModelStore
from tailslate_services.schemas.models import ModelConversion, ModelHistory, ModelVersion


def history(store: ModelStore, name: str) -> ModelHistory:
    """Empty if there is no such model."""
    if record := store.record(name):
        return ModelHistory(
            versions=[
                ModelVersion(version=v.model.id.version, precision=v.model.precision, note=v.note)
                for v in record.versions
            ],
            conversions=[
                ModelConversion(precision=precision, passed=conversion.passed)
                for precision, conversion in record.current_conversions().items()
            ],
        )
    if entry := CATALOG.get(name):
        built_in = ModelVersion(version=entry.version, precision="fp32", note=entry.description)
        return ModelHistory(versions=[built_in])
    return ModelHistory()
