import json
from pathlib import Path

import pytest

from tailslate_services.settings.commands import AnalyzeSettings
from tailslate_services.settings.group import SettingsError
from tailslate_services.settings.loading import load
from tests.services.cli.command import analyze, only_error

CONFIG = Path("tailslate.toml")


@pytest.mark.usefixtures("plugins")
def test_a_flag_beats_a_variable_which_beats_the_file(video, monkeypatch):
    def credits_start(*flags):
        return json.loads(analyze(video(), *flags).stdout)["markers"][0]["start_s"]

    CONFIG.write_text('pipelines = ["fixed"]\nformat = "json"\n[options.fixed]\nlast_s = 1\n')
    assert credits_start() == 5
    monkeypatch.setenv("TAILSLATE_OPTIONS", '{"fixed": {"last_s": 3}}')
    assert credits_start() == 3
    assert credits_start("--options", '{"fixed": {"last_s": 4}}') == 2


def test_a_mistyped_key_is_named_with_the_nearest():
    CONFIG.write_text('pipeline = "shots"\n')
    assert only_error(analyze("film.mp4"), 2) == (
        "error: tailslate.toml: no setting is named 'pipeline'; the nearest is 'pipelines'"
    )


def test_another_commands_key_is_allowed(video):
    CONFIG.write_text('pipelines = "shots"\ngrpc-port = 9001\n')
    assert analyze(video()).returncode == 0


def test_a_bad_value_is_traced_to_where_it_was_set(monkeypatch):
    CONFIG.write_text('format = "xml"\n')
    with pytest.raises(SettingsError, match=r"^tailslate\.toml: format: no format is named 'xml'"):
        load(AnalyzeSettings, {})
    monkeypatch.setenv("TAILSLATE_FORMAT", "yaml")
    with pytest.raises(SettingsError, match=r"^TAILSLATE_FORMAT: no format is named 'yaml'"):
        load(AnalyzeSettings, {})
    assert load(AnalyzeSettings, {"format": "EDL"}).format == "edl"


def test_a_variable_that_is_not_json_is_named(monkeypatch):
    monkeypatch.setenv("TAILSLATE_OPTIONS", "shots")
    with pytest.raises(SettingsError, match=r"^TAILSLATE_OPTIONS: not valid JSON"):
        load(AnalyzeSettings, {})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(encoding):
    CONFIG.write_bytes('output = "Zoë.json"\r\npipelines = "shots, cues"\r\n'.encode(encoding))
    settings = load(AnalyzeSettings, {})
    assert (settings.output, settings.job.pipelines) == (Path("Zoë.json"), ("shots", "cues"))
