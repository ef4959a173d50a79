"""The page of models, with a real replica."""

import re
import signal
import subprocess

from playwright.sync_api import expect

from tailslate_models.adding import add
from tailslate_models.library import ModelLibrary
from tailslate_services.db import workers
from tailslate_services.db.engine import Database
from tests.servers.triton import toy_model
from tests.services.processes import TAILSLATE, environment, service


def test_a_replica_that_fell_back_to_the_cpu_is_shown_with_its_reason(tmp_path, visit):
    store = tmp_path / "store"
    add(ModelLibrary(store_dir=store), "toy", toy_model(tmp_path, shape=(4,)).path)
    ports = [f"--{kind}-port=0" for kind in ("grpc", "http", "metrics")]
    command = [TAILSLATE, "models", "serve", "--models=toy", "--expect-gpu", *ports]
    variables = environment({"model_store": store}) | {"CUDA_VISIBLE_DEVICES": ""}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as replica:
        try:
            with service("api", tmp_path, triton=replica.stdout.readline().strip()) as api:
                page = visit(f"{api.url}/#/models")
                expect(page.get_by_text("A GPU replica runs models on its CPU")).to_be_visible()
                expect(page.get_by_role("region", name="toy")).to_contain_text(
                    re.compile("ONNX Runtime in fp32 on the CPU.*The replica finds no GPU")
                )
                page.goto("about:blank")
        finally:
            replica.send_signal(signal.SIGTERM)


def test_a_worker_without_nvdec_is_shown_with_its_reason(up, visit):
    with Database(f"sqlite:///{up.settings['data_dir']}/tailslate.db") as db:
        page = visit(f"{up.url}/#/models")
        expect(page.get_by_role("heading", name="Models")).to_be_visible()
        workers.beat(db, "dali-1", "no GPU is visible")
        expect(page.get_by_text("dali-1: no GPU is visible.")).to_be_visible()
        workers.leave(db, "dali-1")
    assert up.http.get("/v1/models").json()["nvdec_problems"] == {}
