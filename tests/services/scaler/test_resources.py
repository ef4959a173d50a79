import pytest
from pydantic import ValidationError

from tailslate_services.schemas.resources import ResourceBounds, Resources


def test_resources_are_written_as_in_kubernetes():
    resources = Resources(cpu="250m", memory="1.5Gi", nodes="shared")
    assert resources.model_dump(mode="json") == {"cpu": 0.25, "memory": "1536Mi", "nodes": "shared"}
    assert Resources.model_validate_json(resources.model_dump_json()) == resources


@pytest.mark.parametrize(
    "bad", [{"memory": "512m"}, {"memory": "512"}, {"memory": "1GB"}, {"cpu": 0}, {"nodes": "mine"}]
)
def test_bad_resources_are_refused(bad):
    with pytest.raises(ValidationError, match=next(iter(bad))):
        Resources(**bad)


def test_the_administrator_bounds_them():
    bounds = ResourceBounds(cpu=2, memory="1Gi")
    bounds.check(Resources(cpu=2, memory="1Gi"))
    with pytest.raises(ValueError, match="memory: 2Gi is above the limit of 1Gi"):
        bounds.check(Resources(memory="2Gi"))
    with pytest.raises(ValueError, match="cpu: 3 is above"):
        bounds.check(Resources(cpu=3))
