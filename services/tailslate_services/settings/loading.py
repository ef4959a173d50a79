"""Loads a command's settings. Flags override `TAILSLATE_*` variables, which override the file."""

import os
import re
import sys
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from tailslate_services.settings.commands import COMMANDS
from tailslate_services.settings.group import Settings, SettingsError

_DEFAULT_FILE = Path("tailslate.toml")

_PREFIX = "TAILSLATE_"
_ALL_NAMES = {name for command in COMMANDS for name in command.flat_fields()}
# Kubernetes sets variables such as TAILSLATE_API_SERVICE_HOST for each Service in the namespace.
_SERVICE_LINK = re.compile(r"_SERVICE_|_PORT(_\d|$)")

S = TypeVar("S", bound=Settings)


def load(group: type[S], flags: Mapping[str, object], config: Path | None = None) -> S:
    """The settings from these flags, the environment and the file."""
    config = config or (_DEFAULT_FILE if _DEFAULT_FILE.exists() else None)
    in_file, variables = _read_file(config) if config else {}, _read_variables()
    given, fields = {**in_file, **variables, **flags}, group.flat_fields()
    values = {
        name: _expand_home(given[name]) if "Path" in str(field.annotation) else given[name]
        for name, field in fields.items()
        if name in given
    }
    try:
        return group.of(**values)
    except ValidationError as invalid:
        error = invalid.errors()[0]
    problem = error["msg"].removeprefix("Value error, ")
    if (name := group.setting_at(error["loc"])) is None:  # Several settings contradict each other.
        raise SettingsError(problem)
    if name in flags or name not in given:
        raise SettingsError(f"--{name.replace('_', '-')}: {problem}")
    origin = f"{_PREFIX}{name.upper()}" if name in variables else f"{config}: {name}"
    raise SettingsError(f"{origin}: {problem}")


def _read_file(path: Path) -> dict[str, object]:
    """The file's keys. All commands share it, so a key need only be known to one of them."""
    from tailslate.textfile import decode

    try:
        table = tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path}: not valid TOML: {error}") from None

    values: dict[str, object] = {}
    for written, value in table.items():
        key = written.replace("-", "_")
        if key in values:
            raise SettingsError(f"{path}: {key!r} is set twice, with - and with _")
        if key not in _ALL_NAMES and isinstance(value, dict):
            raise SettingsError(f"{path}: there is no [{written}] section; settings go at the top")
        if key not in _ALL_NAMES:
            nearest = get_close_matches(key.lower(), _ALL_NAMES, 1, cutoff=0)[0]
            raise SettingsError(f"{path}: no setting is named {key!r}; the nearest is {nearest!r}")
        values[key] = value
    return values


def _read_variables() -> dict[str, str]:
    """The settings in the environment. A mistyped variable gets a warning."""
    known = {f"{_PREFIX}{name.upper()}" for name in (*_ALL_NAMES, "config")}
    for variable in os.environ.keys() - known:
        if variable.startswith(_PREFIX) and not _SERVICE_LINK.search(variable):
            nearest = get_close_matches(variable, known, 1, cutoff=0)[0]
            print(f"warning: {variable} is no setting; the nearest is {nearest}", file=sys.stderr)
    return {
        variable.lower().removeprefix(_PREFIX.lower()): value
        for variable, value in os.environ.items()
        if value and variable.upper() in known
    }


def _expand_home(path: object) -> object:
    """Expand `~`, which no shell does for a value in the file. An empty path means "not set"."""
    return (os.path.expanduser(path) or None) if isinstance(path, str) else path  # noqa: PTH111
