"""Adds to FastAPI's OpenAPI document what no route's signature tells."""

import json
from importlib.resources import files
from typing import Any

from tailslate_services.api.problems import Problem
from tailslate_services.api.uploads import form_schema
from tailslate_services.schemas.policy import TritonPolicy, WorkerPolicy

Json = dict[str, Any]

_FILES = files(__package__)
INTRODUCTION = _FILES.joinpath("introduction.md").read_text()
_POLICIES = (WorkerPolicy, TritonPolicy)


def complete(document: Json) -> None:
    schemas = document["components"]["schemas"]
    schemas["Problem"] = Problem.model_json_schema()
    schemas["JobUpload"] = form_schema(schemas["JobRequest"])
    _add_policies(schemas)
    examples = json.loads(_FILES.joinpath("examples.json").read_text())
    for methods in document["paths"].values():
        for operation in methods.values():
            _add_scope(operation)
            if example := examples.get(operation["operationId"]):
                _add_example(operation, example)


def _add_policies(schemas: Json) -> None:
    """A pool's name decides which policy applies, so the routes take and give plain objects."""
    schemas |= {policy.__name__: policy.model_json_schema() for policy in _POLICIES}
    either = [{"$ref": f"#/components/schemas/{policy.__name__}"} for policy in _POLICIES]
    change, pool = schemas["PoolChange"]["properties"], schemas["Pool"]["properties"]
    for fields in (change["policy"]["anyOf"][0], pool["policy"], pool["overrides"]):
        fields["anyOf"] = either


def _add_scope(operation: Json) -> None:
    """Few viewers show the scopes of a bearer key, so the description names it too."""
    for requirement in operation.get("security", []):
        sentence = f"Needs a key with the scope `{requirement['key'][0]}`."
        operation["description"] = f"{operation.get('description', '')}\n\n{sentence}".strip()


def _add_example(operation: Json, example: Json) -> None:
    for parameter in operation.get("parameters", []):
        if parameter["name"] in example["parameters"]:
            parameter["example"] = example["parameters"][parameter["name"]]
    if "request" in example:
        operation["requestBody"]["content"]["application/json"]["example"] = example["request"]
    if "response" in example:
        content = operation["responses"][example["status"]]["content"]
        content[example["media_type"]]["example"] = example["response"]
