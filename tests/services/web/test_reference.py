"""The API's reference at /docs."""

import json
import subprocess
from importlib.resources import files

import jsonschema_rs
from playwright.sync_api import expect

from tailslate_services.schemas.policy import TritonPolicy, WorkerPolicy
from tests.services.web.conftest import KEYS


def test_it_needs_no_other_host_and_its_commands_work(keyed, visit):
    page = visit(f"{keyed.url}/docs#set_pool")
    expect(page.get_by_role("heading", name="Keys and scopes")).to_be_visible()
    for operation, scope in [("set_pool", "admin"), ("submit_job", "submit"), ("get_job", "read")]:
        expect(page.locator(f"#{operation} .badge")).to_have_text(scope)
    for policy in (WorkerPolicy, TritonPolicy):
        expect(page.locator(f"#{policy.__name__} dt")).to_have_text(list(policy.model_fields))
    loaded = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    assert {url.split("/")[2] for url in loaded} == {keyed.url.split("/")[2]}

    command = page.locator("#get_key pre").first.text_content()
    script = f"KEY={KEYS['submit']} no_proxy='*'; export no_proxy; {command}"
    done = subprocess.run(["sh", "-c", script], capture_output=True, check=True)
    assert json.loads(done.stdout) == {"scope": "submit"}


def test_every_route_has_an_example_that_fits_its_schema(up):
    document = up.http.get("/openapi.json").json()
    recorded = files("tailslate_services.api.reference").joinpath("examples.json").read_text()
    operations = {o["operationId"]: o for path in document["paths"].values() for o in path.values()}
    assert json.loads(recorded).keys() == operations.keys()
    checked = 0
    for operation in operations.values():
        for part in [operation.get("requestBody", {}), *operation["responses"].values()]:
            if "example" in (body := part.get("content", {}).get("application/json", {})):
                schema = body["schema"] | {"components": document["components"]}
                jsonschema_rs.validate(schema, body["example"])
                checked += 1
    assert checked >= 15
