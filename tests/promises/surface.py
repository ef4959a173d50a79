"""The public surface as lines of text, so that a break is a line that is no longer true.

A line that ends in `required` binds the caller. Any other line is something that we offer.
"""

import importlib
import inspect
import json
import re
from pathlib import Path

import typer
from pydantic import BaseModel

from tailslate.engine.registry import installed, pipeline_class
from tailslate.exports import EXPORTS
from tailslate_services.api.app import create_app
from tailslate_services.cli import app

FOLDER = Path(__file__).parent
MODULES = ["tailslate", "tailslate_connector", "tailslate_models", "tailslate_services.client"]
# What can be reached from those, but is ours: constructors that only we call, and inner workings.
INTERNAL = re.compile(
    r"tailslate\.(Video\.track|(Batch|Seen|Models) \()"
    r"|tailslate_models\.(CatalogEntry|TensorSpec|Model( |\.(?!id$|path$)))"
)


def python():
    for name in MODULES:
        module = importlib.import_module(name)
        for export in module.__all__:
            lines = _object(f"{name}.{export}", getattr(module, export))
            yield from (line for line in lines if not INTERNAL.match(line))


def _object(path, thing):
    yield path
    if inspect.isfunction(thing):
        yield from _parameters(path, thing)
    if not inspect.isclass(thing):
        return
    if issubclass(thing, BaseModel):
        yield from (f"{path}.{field}" for field in thing.model_fields)
    for owner in (base for base in thing.__mro__ if base.__module__.startswith("tailslate")):
        for name in {*vars(owner), *inspect.get_annotations(owner)}:
            if name == "__init__" and not issubclass(thing, BaseModel):
                yield from _parameters(path, thing.__init__)
            elif not name.startswith(("_", "model_")):
                member = getattr(thing, name, None)
                yield from _object(f"{path}.{name}", getattr(member, "__func__", member))


def _parameters(path, function):
    for place, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        if name not in ("self", "cls") and not name.startswith("_"):
            position = "" if parameter.kind == parameter.KEYWORD_ONLY else f" at {place}"
            yield f"{path} ({name}{position})"
            many = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            if parameter.default is parameter.empty and not many:
                yield f"{path} ({name}) required"


def commands(command=None, path="tailslate"):
    command = command or typer.main.get_command(app)
    yield path
    for parameter in command.params:
        yield from (f"{path} ({flag})" for flag in (*parameter.opts, *parameter.secondary_opts))
        if parameter.required:
            yield f"{path} ({parameter.opts[0]}) required"
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{path} {name}")


def pipelines():
    yield from (f"format {name}" for name in EXPORTS)
    for name in installed():
        if (kind := pipeline_class(name)).__module__.startswith("tailslate."):
            schema = kind.model_json_schema()
            yield from _schema(f"pipeline {name}", schema, schema.get("$defs", {}), given=True)


def routes():
    document = create_app(None).openapi()
    known = document["components"]["schemas"]
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield route
            for parameter in operation.get("parameters", []):
                yield f"{route} ({parameter['name']})"
                if parameter.get("required"):
                    yield f"{route} ({parameter['name']}) required"
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                yield from _schema(f"{route} < {kind}", body["schema"], known, given=True)
            for status, answer in operation["responses"].items():
                for body in answer.get("content", {}).values() if status < "300" else ():
                    yield from _schema(f"{route} > {status}", body.get("schema", {}), known)


def events():
    schema = json.loads((FOLDER.parents[1] / "docs" / "events.schema.json").read_text())
    yield from _schema("event", schema, schema["$defs"])


def _schema(path, schema, known, given=False, inside=()):
    """Each field's path, with its types and fixed values. `given` is for what callers send."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name not in inside:
            yield from _schema(path, known[name], known, given, (*inside, name))
        return
    yield path
    if "type" in schema:
        yield f"{path}: {schema['type']}"
    for value in [*schema.get("enum", []), *([schema["const"]] if "const" in schema else [])]:
        yield f"{path} = {value}"
    for choice in [*schema.get("anyOf", []), *schema.get("oneOf", [])]:
        yield from _schema(path, choice, known, given, inside)
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            yield from _schema(f"{path}[]", schema[key], known, given, inside)
    for field, inner in schema.get("properties", {}).items():
        yield from _schema(f"{path}.{field}", inner, known, given, inside)
        if given and field in schema.get("required", []):
            yield f"{path} ({field}) required"


SURFACES = {surface.__name__: surface for surface in (python, commands, pipelines, routes, events)}


def recorded(name):
    path = FOLDER / f"{name}.txt"
    return set(path.read_text().splitlines()) if path.exists() else set()
