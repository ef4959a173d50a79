"""The pages of models and pools, on an API with a real replica and no scaler."""

import re
import signal
import subprocess
from datetime import timedelta

import psutil
import pytest
from playwright.sync_api import expect

from tailslate_models.adding import add
from tailslate_models.library import ModelLibrary
from tailslate_services.db import pools, workers
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import now
from tailslate_services.schemas.limits import Limits
from tailslate_services.schemas.pools import Figures, PoolStatus, VideoHour
from tailslate_services.schemas.scaler import ScalerReport
from tests.servers.triton import toy_model
from tests.services.processes import TAILSLATE, environment, service


@pytest.fixture(scope="module")
def replica(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replica")
    add(ModelLibrary(store_dir=folder / "store"), "toy", toy_model(folder, shape=(4,)).path)
    ports = [f"--{kind}-port=0" for kind in ("grpc", "http", "metrics")]
    command = [TAILSLATE, "models", "serve", "--models=toy", "--expect-gpu", *ports]
    variables = environment({"model_store": folder / "store"}) | {"CUDA_VISIBLE_DEVICES": ""}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as replica:
        try:
            yield replica
        finally:
            replica.send_signal(signal.SIGTERM)


@pytest.fixture(scope="module")
def api(replica, tmp_path_factory):
    address = replica.stdout.readline().strip()
    with service("api", tmp_path_factory.mktemp("api"), triton=address) as api:
        yield api


@pytest.fixture
def db(api):
    with Database(f"sqlite:///{api.settings['data_dir']}/tailslate.db") as db:
        yield db


def test_a_replica_on_the_cpu_a_worker_without_nvdec_and_a_hung_replica_are_shown(
    api, replica, db, visit
):
    page = visit(f"{api.url}/#/models")
    expect(page.get_by_role("heading", name="Models")).to_be_visible()
    workers.beat(db, "dali-1", "no GPU is visible")
    expect(page.get_by_text("dali-1: no GPU is visible.")).to_be_visible()
    workers.leave(db, "dali-1")
    assert api.http.get("/v1/models").json()["nvdec_problems"] == {}

    toy = page.get_by_role("region", name="toy")
    expect(page.get_by_text("A GPU replica runs models on its CPU")).to_be_visible()
    expect(toy).to_contain_text(
        re.compile("ONNX Runtime in fp32 on the CPU.*The replica finds no GPU")
    )
    family = psutil.Process(replica.pid).children(recursive=True)
    try:
        for process in family:
            process.suspend()
        expect(page.get_by_text("No replica is serving models")).to_be_visible()
        expect(page.get_by_text("Not answering", exact=True).first).to_be_visible()
        expect(page.locator(".badge", has_text=re.compile("^Ready|^v1"))).to_have_count(0)
    finally:
        for process in family:
            process.resume()


def test_pools_show_what_the_scaler_saw_and_nothing_for_the_time_that_it_was_off(api, db, visit):
    def report(minutes_ago):
        hour = VideoHour(worker_seconds=36, replica_seconds=9)
        figures = Figures(ratio=4, backlog=0, video_hour=hour, cost_per_video_hour=66)
        figures = figures.model_copy(update={"busy_cost_per_video_hour": 1})
        sizes = {
            "workers": PoolStatus(size=2, ready=2),
            "triton": PoolStatus(size=1, unresponsive=1),
        }
        when = now() - timedelta(minutes=minutes_ago)
        fields = {"driver": "processes", "interval_s": 60, "pools": sizes, "figures": figures}
        pools.record(db, ScalerReport(time=when, limits=Limits(), **fields), [])

    for minutes_ago in (60, 59, 31, 30):
        report(minutes_ago)
    page = visit(f"{api.url}/#/pools")
    card = page.get_by_role("region", name="Workers")
    expect(page.get_by_text("The scaler has stopped reporting")).to_be_visible()
    expect(card).to_contain_text("size unknown")
    expect(card.get_by_role("img")).to_have_accessible_name(re.compile("with 2 gaps"))
    card.locator(".plot").hover(position={"x": 100, "y": 20})
    expect(card.locator(".legend strong")).to_have_text(["\N{EN DASH}"] * 2)

    report(0)
    expect(card).to_contain_text("2 of 2 ready")
    expect(page.get_by_role("region", name="Triton")).to_contain_text("1 not answering")
    expect(page.locator(".figures")).to_contain_text(
        re.compile(r"4 : 1.*1\.00Busy time only.*With idle and starting time: 66\.00")
    )
