"""Users' models on real Triton."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
import pytest
from google.protobuf import text_format
from tritonclient import grpc
from tritonclient.grpc import model_config_pb2 as pb

from tailslate.engine.backend import Backend
from tailslate.engine.inference import pin_served
from tailslate_connector import TritonPool
from tailslate_models import ModelError, TritonUnavailableError, fetch
from tailslate_models.builtin.catalog import standard_models
from tailslate_models.library import ModelLibrary
from tailslate_models.triton.server import TritonServer
from tailslate_services.settings.sources import StorageSettings
from tailslate_services.sources.storage import Storage
from tests.models.users import STEP, churn, models, multiplier, ratings_csv, recommender, refusal
from tests.servers import eventually, unavailable
from tests.servers.minio import minio
from tests.servers.triton import metric, replica

TAILSLATE = Path(sys.executable).with_name("tailslate")
X = np.float32([[1, 2]])


@pytest.fixture(scope="module")
def s3():
    with minio() as server:
        yield server


@pytest.fixture
def bucket(s3, monkeypatch):
    for key, value in s3.settings.items():
        monkeypatch.setenv(f"TAILSLATE_{key.upper()}", value)
    return f"s3://{s3.new_bucket()}/models"


def over_grpc(client, name, **tensors):
    kinds = {"O": "BYTES", "f": "FP32"}
    inputs = [
        grpc.InferInput(key, array.shape, kinds[array.dtype.kind]).set_data_from_numpy(array)
        for key, array in tensors.items()
    ]
    return client.infer(name, inputs, client_timeout=120)


def test_a_python_step_and_xgboost_as_one_ensemble_match_xgboost(tmp_path):
    booster, name = churn(tmp_path), fetch("churn").id.served_name
    raw = np.random.default_rng(1).uniform(0, 20, (40, 3)).astype(np.float32)
    plan = np.array([["pro"], ["free"]] * 20, object)
    expected = booster.inplace_predict(np.hstack([np.log1p(raw) - 1, plan == "pro"]))

    def over_http(raw):
        inputs = [
            {"name": "raw", "datatype": "FP32", "shape": [40, 3], "data": raw.tolist()},
            {"name": "plan", "datatype": "BYTES", "shape": [40, 1], "data": plan.tolist()},
        ]
        url = f"{triton.http_url}/v2/models/{name}/infer"
        return httpx.post(url, json={"inputs": inputs}, trust_env=False, timeout=120).json()

    with replica([fetch("churn")]) as triton, grpc.InferenceServerClient(triton.address) as client:
        risk = over_grpc(client, name, raw=raw, plan=plan).as_numpy("risk")
        np.testing.assert_allclose(risk, expected[:, None], atol=1e-6)
        np.testing.assert_allclose(over_http(raw)["outputs"][0]["data"], expected, atol=1e-6)
        assert "amounts cannot be negative" in over_http(-raw)["error"]

        (tmp_path / "rows.csv").write_text("raw.0,raw.1,raw.2,plan\n1,2,3,pro\n4,5,6,free")
        quick = ("--concurrency", 1, "--requests", 5, "--stability", 999)
        models("bench", "churn", "--csv", tmp_path / "rows.csv", "--on", triton.address, *quick)


def test_an_ensemble_asks_for_triton_when_it_would_run_in_process(tmp_path):
    churn(tmp_path)
    with pytest.raises(ModelError, match="churn is no single ONNX graph, so it needs --triton"):
        asyncio.run(Backend(ModelLibrary(), (), None).newest(["churn"]))


def test_a_model_with_several_inputs_serves_and_benches_from_a_csv_file(tmp_path):
    models("add", "rank", recommender(tmp_path))
    bench = ("bench", "rank", "--requests", 10, "--stability", 999, "--batch", 4, "--csv")
    rows = models(*bench, ratings_csv(tmp_path), "--concurrency", "1,2").stdout.splitlines()[1:]
    assert [row.split()[0] for row in rows] == ["1", "2"]
    assert all(float(number) > 0 for row in rows for number in row.split())

    # Only the file's own values can fail like this, so they are what is sent.
    (tmp_path / "bad.csv").write_text("user,item,context.0,context.1\n777,1,0,0")
    assert "777" in refusal(*bench, tmp_path / "bad.csv")


@contextmanager
def pod(folder, bucket):
    """A replica with an empty store, as a cluster starts it."""
    ports = [f"--{kind}-port=0" for kind in ("grpc", "http", "metrics")]
    command = [TAILSLATE, "models", "serve", "--models=mine", "--follow-interval-s=0.2", *ports]
    environment = os.environ | {
        "TAILSLATE_MODEL_STORE": str(folder),
        "TAILSLATE_PUBLISHED_MODELS": bucket,
    }
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0


async def test_a_version_change_under_load_fails_no_request_and_moves_no_job(tmp_path, bucket):
    def release(*command):
        models(*command)
        models("publish", "--published-models", bucket)

    await asyncio.to_thread(release, "add", "mine", multiplier(tmp_path, 2))
    first, stop = fetch("mine").id, asyncio.Event()

    async def job():
        """With a bare client, as the pool's retries would hide a failure."""
        answers = set()
        with grpc.InferenceServerClient(address) as client:
            for _ in range(100_000):
                result = await asyncio.to_thread(over_grpc, client, first.served_name, x=X)
                answers.add(result.as_numpy("y")[0, 0].item())
                if stop.is_set():
                    break
                await asyncio.sleep(0.005)
        return answers

    async def factor_of_new_jobs(version):
        async with asyncio.timeout(120):
            while (pin := (await pin_served(pool, ["mine"]))["mine"]).version < version:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        return (await pool.infer(pin.served_name, {"x": X}))["y"][0, 0]

    with pod(tmp_path / "pod", bucket) as address:
        async with TritonPool([address]) as pool:
            jobs = asyncio.gather(job(), job(), job())
            try:
                assert await factor_of_new_jobs(1) == 2
                await asyncio.to_thread(release, "add", "mine", multiplier(tmp_path, 3))
                assert await factor_of_new_jobs(2) == 3
                await asyncio.to_thread(release, "rollback", "mine")
                assert await factor_of_new_jobs(3) == 2
            finally:
                stop.set()
            assert await jobs == [{2}] * 3
        listing = await asyncio.to_thread(models, "list", "--triton", address)
    rows = [line.split() for line in listing.stdout.splitlines()[-3:]]
    assert rows == [
        [address, "mine", version, "ready", "cpu", "onnxruntime", "fp32"] for version in "123"
    ]


def test_a_local_triton_follows_the_store_past_a_version_that_cannot_load(tmp_path, store):
    churn(tmp_path)
    good = fetch("churn").id.served_name
    with replica([], follow=True) as triton:
        assert triton.states()[good] == "READY"
        (tmp_path / "prepare.py").write_text("import no_such_package\n" + STEP)
        models("add", "churn", tmp_path / "churn.toml")
        models("add", "mine", multiplier(tmp_path, 2))
        mine, step = fetch("mine"), fetch("churn").steps[0].model.id.served_name
        eventually(lambda: triton.states().get(mine.id.served_name) == "READY")
        eventually(lambda: "no_such_package" in triton.states().get(step, ""))
        assert triton.states().get(fetch("churn").id.served_name) != "READY"

        (store.root / "churn.json").unlink()
        eventually(lambda: triton.states().get(good) != "READY")
        assert httpx.get(f"{triton.http_url}/v2/health/ready", trust_env=False).is_success
        assert metric(triton, "nv_inference_count", mine) == 1  # Its one warm-up: no reload.
        load = f"{triton.http_url}/v2/repository/models/{good}/load"
        assert "not allowed" in httpx.post(load, trust_env=False).text


def test_a_model_that_cannot_load_fails_a_following_triton_too(tmp_path):
    models("add", "mine", multiplier(tmp_path, 2))
    (model := fetch("mine")).path.write_text("not ONNX")
    with pytest.raises(ModelError, match=r"(?s)cannot load mine.*PROTOBUF"):
        replica([model], follow=True).__enter__()


def configs(folder):
    found = [text_format.Parse(p.read_text(), pb.ModelConfig()) for p in folder.glob("*/*.pbtxt")]
    return {config.name.partition("-v")[0]: config for config in found}


@pytest.mark.parametrize(
    ("target", "trees", "file", "kind"),
    [("cpu", "onnxruntime", "model.onnx", "KIND_CPU"), ("gpu", "fil", "xgboost.json", "KIND_GPU")],
)
def test_every_config_of_a_package_parses(tmp_path, target, trees, file, kind):
    churn(tmp_path)
    models("package", "--target", target, "-o", tmp_path / "out")
    found = configs(tmp_path / "out")
    assert found.keys() == {*standard_models(), "churn", "churn.step1", "churn_trees"}
    assert found["churn_trees"].backend == trees
    assert (tmp_path / "out" / found["churn_trees"].name / "1" / file).is_file()
    kinds = {
        n: pb.ModelInstanceGroup.Kind.Name(g.kind)
        for n, c in found.items()
        for g in c.instance_group
    }
    on_device = [*standard_models(), "churn_trees"]
    assert kinds == dict.fromkeys(on_device, kind) | {"churn.step1": "KIND_CPU"}
    assert not [path for path in (tmp_path / "out").rglob("*") if path.is_symlink()]


def test_the_sagemaker_archive_in_s3_loads_as_its_container_would_load_it(tmp_path, s3, bucket):
    churn(tmp_path)
    assert "name it" in refusal("package", "--target", "sagemaker", "-o", bucket)
    printed = models("package", "churn", "--target", "sagemaker", "-o", bucket).stdout
    storage = Storage(StorageSettings.of(storage=bucket, **s3.settings))
    environment = json.loads(storage.get("environment.json"))
    assert environment == dict(line.split("=") for line in printed.split())
    (tmp_path / "model.tar.gz").write_bytes(storage.get("model.tar.gz"))

    class Container(TritonServer):
        def _fill_repository(self, repository, installation):
            subprocess.run(["tar", "-xzf", tmp_path / "model.tar.gz", "-C", repository], check=True)

    name = environment["SAGEMAKER_TRITON_DEFAULT_MODEL_NAME"]
    flags = ["--model-control-mode=explicit", f"--load-model={name}", "--model-namespacing=true"]
    try:
        with (
            Container(ModelLibrary(), [], place=None, flags=flags) as triton,
            grpc.InferenceServerClient(triton.address) as client,
        ):
            result = over_grpc(
                client, name, raw=np.ones((1, 3), np.float32), plan=np.array([["pro"]], object)
            )
    except TritonUnavailableError as error:
        unavailable(str(error))
    assert 0 < result.as_numpy("risk").item() < 1
