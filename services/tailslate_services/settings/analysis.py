"""Settings for what an analysis looks for, and how it decodes."""

import json
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue

from tailslate_services.settings.group import Commas, Flag, Settings


def _parse_options(value: object) -> object:
    try:
        options = json.loads(value) if isinstance(value, str) else value
    except ValueError as error:
        raise ValueError(f"not valid JSON: {error}") from None
    if not (isinstance(options, dict) and all(isinstance(o, dict) for o in options.values())):
        raise ValueError('expected options by pipeline, as in {"PIPELINE": {"OPTION": VALUE}}')
    return options


def _check_format(name: str) -> str:
    from tailslate.exports import EXPORTS

    if name.lower() not in ("table", *EXPORTS):
        raise ValueError(f"no format is named {name!r}; choose from table, {', '.join(EXPORTS)}")
    return name.lower()


def _join(names: object) -> object:
    """The settings file may have an array."""
    return ",".join(map(str, names)) if isinstance(names, list) else names


def _check_formats(names: str) -> str:
    return ",".join(dict.fromkeys(_check_format(name.strip()) for name in names.split(",")))


_Options = Annotated[dict[str, dict[str, JsonValue]], BeforeValidator(_parse_options)]

Format = Annotated[str, AfterValidator(_check_format), Flag(metavar="NAME")]
Formats = Annotated[
    str, BeforeValidator(_join), AfterValidator(_check_formats), Flag(metavar="NAME,...")
]
Preprocess = Annotated[
    Literal["opencv", "dali"],
    Flag(metavar="NAME"),
    Field(description="opencv, or dali, which needs the extra `dali` and uses NVDEC on a GPU."),
]


class PipelineSettings(Settings):
    pipelines: Annotated[Commas, Flag("-p", "NAME,...")] = ("credits",)
    """What to look for."""
    options: Annotated[_Options | None, Flag(metavar="JSON")] = None
    """Options by pipeline, as in '{"labels": {"phrases": ["a red car"]}}'."""
