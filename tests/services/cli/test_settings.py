import json
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from tailslate_services.cli import app
from tailslate_services.settings.commands import AnalyzeSettings, UpSettings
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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(encoding):
    CONFIG.write_bytes('output = "Zoë.json"\r\npipelines = "shots, cues"\r\n'.encode(encoding))
    settings = load(AnalyzeSettings, {})
    assert (settings.output, settings.job.pipelines) == (Path("Zoë.json"), ("shots", "cues"))


def test_every_commands_settings_are_valid_keys_whatever_has_been_imported():
    def settings_of(command):
        # `with_settings` keeps the function that it wraps, whose annotation names the group.
        if original := getattr(getattr(command.callback, "__wrapped__", None), "__wrapped__", None):
            yield from original.__annotations__["settings"].flat_fields()
        for child in getattr(command, "commands", {}).values():
            yield from settings_of(child)

    keys = set(settings_of(typer.main.get_command(app)))
    assert {"sidecars", "kafka", "lease", "tensorrt"} <= keys
    CONFIG.write_text("".join(f'{key} = "info"\n' for key in keys - {"log_format"}))
    program = """
import sys
from tailslate_services.settings.loading import load
from tailslate_services.settings.platform import LogSettings
load(LogSettings, {})
assert "tailslate_services.cli" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_bad_value_in_a_nested_group_is_traced_to_where_it_was_set(monkeypatch):
    def problem(**flags):
        with pytest.raises(SettingsError) as caught:
            load(UpSettings, flags)
        return str(caught.value)

    CONFIG.write_text('s3_endpoint = "minio"\n')
    assert problem() == "tailslate.toml: s3_endpoint: must be an http:// or https:// URL"
    monkeypatch.setenv("TAILSLATE_S3_ENDPOINT", "minio")
    assert problem().startswith("TAILSLATE_S3_ENDPOINT: must be")
    assert problem(s3_endpoint="minio").startswith("--s3-endpoint: must be")
    assert problem(s3_endpoint="http://minio", s3_access_key="id").startswith("set both s3_")


def test_a_pipelines_option_is_not_mistaken_for_the_setting_of_the_same_name():
    CONFIG.write_text("[options.shots]\nformat = 2024-01-01\n")
    with pytest.raises(SettingsError, match=r"^tailslate\.toml: options: "):
        load(AnalyzeSettings, {})


def test_the_model_store_is_set_like_any_other_setting(monkeypatch, tmp_path):
    def store(**flags):
        return load(AnalyzeSettings, flags).inference.models.library().store.root

    monkeypatch.setenv("HOME", str(tmp_path))
    CONFIG.write_text('model_store = "~/file"\n')
    assert store() == tmp_path / "file"
    monkeypatch.setenv("TAILSLATE_MODEL_STORE", "variable")
    assert store() == tmp_path / "variable"
    assert store(model_store="flag") == tmp_path / "flag"


@pytest.mark.usefixtures("plugins")
def test_analyze_looks_in_the_model_store_that_is_named(video):
    Path("store").mkdir()
    Path("store/text_detection.json").write_text("{")
    done = analyze(video(), "-p", "modelled", "--model-store", "store")
    assert "store/text_detection.json" in only_error(done, 1)
