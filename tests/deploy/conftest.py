import pytest
from typer.testing import CliRunner

from tailslate_services.cli import app
from tailslate_services.settings.loading import load
from tests.servers import kubernetes


@pytest.fixture(scope="package")
def cluster():
    with kubernetes.cluster() as started:
        yield started


@pytest.fixture
def settings_of(monkeypatch):
    """The settings that the real command line makes of a container's, stopping before it acts."""
    loaded = []

    def load_and_stop(*arguments):
        loaded.append(load(*arguments))
        raise SystemExit(0)

    def parse(arguments, variables):
        loaded.clear()
        result = CliRunner().invoke(app, arguments, env=variables, catch_exceptions=False)
        # A variable that is no setting gets only a warning.
        assert (result.exit_code, result.output) == (0, "")
        return loaded[0]

    monkeypatch.setattr("tailslate_services.cli.flags.load", load_and_stop)
    return parse
