"""Settings. Each is a flag, a `TAILSLATE_*` variable and a key in `tailslate.toml`, in that order.

A command's settings are one class, put together from groups like `InferenceSettings`.
"""

import codecs
import os
import re
import sys
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BeforeValidator, FilePath, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

if TYPE_CHECKING:
    from tailslate_connector import Tls

CONFIG_FILE = Path("tailslate.toml")

_SERVICE_LINK = re.compile(r"_SERVICE_|_PORT(_\d|$)")


class SettingsError(Exception):
    """A setting is unknown or has a bad value."""


@dataclass(frozen=True)
class Flag:
    """In a field's `Annotated`: how its flag differs from the usual `--name VALUE`."""

    short: str | None = None
    metavar: str | None = None


def _split(value: object) -> object:
    if isinstance(value, str):
        return [item for part in value.split(",") if (item := part.strip())]
    return value


Commas = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
"""A list: with commas in a flag or a variable, and either so or as an array in the file."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TAILSLATE_", env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    @classmethod
    def load(cls, flags: Mapping[str, object], config: Path | None = None) -> Self:
        """The settings from these flags, the environment and the file."""
        config = config or (CONFIG_FILE if CONFIG_FILE.exists() else None)
        layers = {
            str(config) + ": {key}": _read(config) if config else {},
            "TAILSLATE_{variable}": EnvSettingsSource(cls)(),
            "--{flag}": flags,
        }
        _check_variables()
        chosen = {
            key: (origin, _at_home(value) if "Path" in str(field.annotation) else value)
            for origin, layer in layers.items()
            for key, value in layer.items()
            if (field := cls.model_fields.get(key))
        }
        values: dict[str, Any] = {key: value for key, (_, value) in chosen.items()}
        try:
            return cls(**values)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            problem = error["msg"].removeprefix("Value error, ")
            if not error["loc"]:
                raise SettingsError(problem) from None
            key = str(error["loc"][0])
            origin = chosen[key][0] if key in chosen else "--{flag}"
            where = (
                origin.replace("{key}", key)
                .replace("{variable}", key.upper())
                .replace("{flag}", key.replace("_", "-"))
            )
            raise SettingsError(f"{where}: {problem}") from None


class ModelSettings(Settings):
    cache_dir: Path | None = None
    """Where downloaded models and the local Triton are kept. Default: the user's cache folder."""
    models_dir: Path | None = None
    """Take the models' weights from this folder, and not from their makers' hub."""


class InferenceSettings(ModelSettings):
    triton: Annotated[Commas, Flag(metavar="HOST:PORT,...")] = ()
    """Triton replicas, or a DNS name or load balancer for them."""
    triton_tls: bool = False
    """Speak TLS to Triton. Any of the three files implies it."""
    triton_ca_file: FilePath | None = None
    """The authority that signed Triton's certificate, if the system does not know it."""
    triton_cert_file: FilePath | None = None
    """Our certificate, where Triton asks for one."""
    triton_key_file: FilePath | None = None
    """The key of our certificate."""

    @property
    def tls(self) -> "Tls | None":
        from tailslate_connector import Tls

        files = (self.triton_ca_file, self.triton_cert_file, self.triton_key_file)
        return Tls(*files) if self.triton_tls or any(files) else None


def _read(path: Path) -> dict[str, object]:
    """The file's keys. All commands share it, so a key need only be known to one of them."""
    try:
        data = path.read_bytes()
        # Notepad and PowerShell write byte-order marks, and UTF-16.
        utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        table = tomllib.loads(data.decode("utf-16" if utf16 else "utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise SettingsError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path}: not valid TOML: {error}") from None

    known = set(_names(Settings))
    values: dict[str, object] = {}
    for written, value in table.items():
        key = written.replace("-", "_")
        if key in values:
            raise SettingsError(f"{path}: {key!r} is set twice, with - and with _")
        if key not in known and isinstance(value, dict):
            raise SettingsError(f"{path}: there is no [{written}] section; settings go at the top")
        if key not in known:
            nearest = get_close_matches(key.lower(), known, 1, cutoff=0)[0]
            raise SettingsError(f"{path}: no setting is named {key!r}; the nearest is {nearest!r}")
        values[key] = value
    return values


def _check_variables() -> None:
    """Warn of a mistyped variable. Those that Kubernetes sets for our services are not."""
    known = {f"TAILSLATE_{name.upper()}" for name in (*_names(Settings), "config", "model_store")}
    for variable in os.environ.keys() - known:
        if variable.startswith("TAILSLATE_") and not _SERVICE_LINK.search(variable):
            nearest = get_close_matches(variable, known, 1, cutoff=0)[0]
            print(f"warning: {variable} is no setting; the nearest is {nearest}", file=sys.stderr)


def _names(base: type[Settings]) -> Iterator[str]:
    for group in base.__subclasses__():
        yield from group.model_fields
        yield from _names(group)


def _at_home(path: object) -> object:
    """A path with its `~` expanded, as no shell does for a file. An empty one is no path."""
    return (os.path.expanduser(path) or None) if isinstance(path, str) else path  # noqa: PTH111
