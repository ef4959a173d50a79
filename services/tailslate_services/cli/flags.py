"""Gives a command one flag for each of its settings."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, get_origin

import typer
from pydantic.fields import FieldInfo

from tailslate_services.settings.group import Flag, Settings
from tailslate_services.settings.loading import load

_ConfigFlag = Annotated[
    Path | None,
    typer.Option(
        envvar="TAILSLATE_CONFIG",
        show_envvar=False,
        metavar="PATH",
        help="The settings file. Default: tailslate.toml, if there is one here.",
    ),
]


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Turn the command's `settings` parameter into flags, and load it when the command runs."""
    signature = inspect.signature(command)
    parameters = dict(signature.parameters)
    group: type[Settings] = parameters.pop("settings").annotation
    fields = group.flat_fields()

    @wraps(command)
    def run(config: Path | None = None, **arguments: object) -> None:
        given = {name: arguments.pop(name) for name in fields}
        flags = {
            name: ",".join(value) if isinstance(value, list) else value
            for name, value in given.items()
            if value not in (None, [])
        }
        command(settings=load(group, flags, config), **arguments)

    added = {name: _option(name, field) for name, field in fields.items()} | {"config": _ConfigFlag}
    for name, annotation in added.items():
        parameters[name] = inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
        )
    vars(run)["__signature__"] = signature.replace(parameters=list(parameters.values()))
    run.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
    return run


def _option(name: str, field: FieldInfo) -> object:
    """A setting's flag. Its value stays text, so that `load` validates it as it does a variable."""
    style = next((item for item in field.metadata if isinstance(item, Flag)), Flag())
    long = "--" + name.replace("_", "-")
    text = " ".join((field.description or "").split())
    if field.annotation is bool:
        default = " On by default." if field.default else ""
        switch = typer.Option(f"{long}/--no-{long[2:]}", help=text + default, show_default=False)
        return Annotated[bool | None, switch]

    is_list = get_origin(field.annotation) is tuple
    if not field.is_required() and field.default not in (None, (), ""):
        text += f" Default: {','.join(map(str, field.default)) if is_list else field.default}."
    option = typer.Option(
        *filter(None, [long, style.short]), help=text, metavar=style.metavar or _metavar(field)
    )
    return Annotated[list[str] | None, option] if is_list else Annotated[str | None, option]


def _metavar(field: FieldInfo) -> str:
    name = str(field.annotation)
    return "PATH" if "Path" in name else "N" if "int" in name or "float" in name else "TEXT"
