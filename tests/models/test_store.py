import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from tailslate_models import CATALOG, ModelError, fetch, tuned_throughput
from tailslate_models.library import ModelLibrary
from tailslate_models.store.record import dump, parse
from tailslate_models.store.remote import PublishedRecords, publish
from tailslate_services.settings.sources import S3Settings
from tailslate_services.sources.remote_store import BucketStore
from tests.models.users import models, multiplier, refusal

FORMAT_1 = Path(__file__).with_name("record_format_1.json")


def versions(found):
    return [model.id.version for model in found]


def test_a_new_file_is_a_new_version_and_the_same_file_is_not(tmp_path):
    for factor in (2, 2, 3):
        models("add", "mine", multiplier(tmp_path, factor))
    assert fetch("mine").id.version == 2


def test_going_back_makes_the_old_model_the_newest_version(tmp_path):
    models("add", "mine", multiplier(tmp_path, 2))
    first = fetch("mine")
    assert "no earlier version" in refusal("rollback", "mine")
    models("add", "mine", multiplier(tmp_path, 3))
    assert "[1], not 7" in refusal("rollback", "mine", "--to", 7)
    models("rollback", "mine")
    assert fetch("mine") == replace(first, id=replace(first.id, version=3))
    assert models("list").stdout.splitlines()[-1].split(None, 4) == [
        *("mine", "3", "fp32", "current", "back to version 1")
    ]


def test_a_replaced_version_is_served_until_its_jobs_must_have_ended(tmp_path, store):
    for factor in (2, 3, 4):
        models("add", "mine", multiplier(tmp_path, factor))
    record = store.record("mine")
    assert versions(store.served([])) == [1, 2, 3]
    assert versions(record.current_since(record.versions[1].added_s)) == [2, 3]
    assert versions(store.served([], keep_s=0)) == [3]


def test_writers_at_the_same_time_lose_no_version(tmp_path, store):
    models("add", "mine", multiplier(tmp_path, 2))
    with ThreadPoolExecutor(4) as threads:
        added = threads.map(lambda _: ModelLibrary().store.append(fetch("mine"), "again"), range(8))
    assert sorted(versions(added)) == list(range(2, 10))


def test_a_store_can_move_and_needs_neither_the_cache_nor_the_file(tmp_path, store, monkeypatch):
    models("add", "mine", file := multiplier(tmp_path, 2))
    file.unlink()
    monkeypatch.setenv("TAILSLATE_MODEL_STORE", str(shutil.move(store.root, tmp_path / "moved")))
    assert fetch("mine", cache_dir=tmp_path / "none").path.exists()


@pytest.mark.parametrize("remedy", ["add", "pull"])
def test_a_damaged_file_is_named_not_published_and_can_be_restored(tmp_path, remedy):
    models("add", "mine", file := multiplier(tmp_path, 2))
    models("publish", "--published-models", tmp_path / "published")
    model = fetch("mine")
    model.path.write_bytes(model.path.read_bytes()[:-9])
    with pytest.raises(ModelError, match=f"{model.path} is damaged; restore it"):
        fetch("mine")
    assert "is damaged" in refusal("publish", "--published-models", tmp_path / "other")
    if remedy == "add":
        models("add", "mine", file)
    else:
        models("pull", "mine", "--published-models", tmp_path / "published")
    assert fetch("mine") == model


def test_format_1_is_still_read_in_full(store):
    shutil.copy(FORMAT_1, store.root / "churn.json")
    assert [part.kind for part in fetch("churn").parts()] == ["python", "onnx", "ensemble"]
    assert tuned_throughput("churn") == 1200
    assert json.loads(dump(store.record("churn"))) == json.loads(FORMAT_1.read_text())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "from a later release"),
        ('"versions"', '"other"', "damaged: versions"),
        ('"path": "', '"path": "../', r"damaged: it names \.\./"),
        ('"name": "churn"', '"name": "/churn"', "damaged: it names /churn"),
        ("{", "", "damaged"),
    ],
)
def test_a_record_that_cannot_be_trusted_is_refused(old, new, message):
    with pytest.raises(ModelError, match=message):
        parse(FORMAT_1.read_text().replace(old, new).encode(), "churn.json")


def test_a_damaged_record_is_left_alone_and_keeps_no_other_from_being_served(tmp_path, store):
    models("add", "mine", multiplier(tmp_path, 2))
    (store.root / "bad.json").write_text("{")
    assert "bad.json is damaged" in refusal("add", "bad", multiplier(tmp_path, 2))
    assert (store.root / "bad.json").read_text() == "{"
    assert store.served([]) == [fetch("mine")]


def test_versions_of_a_built_in_model_lapse_when_a_release_changes_it(store, monkeypatch):
    name = "text_detection"
    store.append(ModelLibrary().ensure_record(name).current, "tuned", items_per_s=20)
    assert (fetch(name).id.version, tuned_throughput(name)) == (2, 20)
    assert not store.served(["visual_recognition"])
    monkeypatch.setitem(CATALOG, name, replace(CATALOG[name], version=2))
    assert (store.served([name]), tuned_throughput(name)) == ([], None)


def test_published_versions_reach_another_store_timed_from_then(tmp_path, monkeypatch):
    published = ("--published-models", tmp_path / "published")
    for factor in (2, 3):
        models("add", "mine", multiplier(tmp_path, factor))
    ours, before = fetch("mine"), time.time()
    assert models("publish", *published).stdout.split() == [ours.id.served_name]
    assert not models("publish", *published).stdout

    monkeypatch.setenv("TAILSLATE_MODEL_STORE", str(tmp_path / "theirs"))
    models("pull", "mine", *published)
    assert fetch("mine").path.read_bytes() == ours.path.read_bytes()
    assert versions(ModelLibrary().store.record("mine").current_since(before)) == [1, 2]


def test_a_rival_history_or_a_changed_file_is_not_taken(tmp_path, monkeypatch):
    published = ("--published-models", tmp_path / "published")
    models("add", "mine", multiplier(tmp_path, 2))
    models("publish", *published)
    monkeypatch.setenv("TAILSLATE_MODEL_STORE", str(tmp_path / "theirs"))
    next((tmp_path / "published" / "files").iterdir()).write_text("changed")
    assert "has another hash" in refusal("pull", "mine", *published)
    models("add", "mine", multiplier(tmp_path, 3))
    assert "version 1 of mine differs" in refusal("publish", *published)


def test_published_records_outlast_an_outage_and_a_damaged_neighbour(tmp_path, store, monkeypatch):
    monkeypatch.setattr("tailslate_models.store.remote._RECORDS_MAX_AGE_S", 0)
    bucket = BucketStore(str(tmp_path / "bucket"), S3Settings.of())
    shown = PublishedRecords(tmp_path / "api", bucket)
    assert shown.names() == []
    bucket.put("broken.json", b"{")
    for factor in (2, 3):
        models("add", "mine", multiplier(tmp_path, factor))
        publish(store, bucket)
        assert shown.record("mine").current.id == store.record("mine").current.id

    def outage():
        raise ModelError("the bucket is away")

    monkeypatch.setattr(bucket, "listing", outage)
    assert shown.names() == ["mine"]
    assert not shown.root.exists()
