"""The route, the client and the command, on an API that cannot have the text encoder."""

import json

import pytest

from tailslate_services.client import ApiError
from tailslate_services.db.engine import Database
from tailslate_services.db.migrate import migrate
from tests.services.db.test_search import conclude, line, pictures, probed
from tests.services.processes import run, service

SAID = "<img src=x> 宮崎駿 speaks"


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    with Database(url := f"sqlite:///{folder}/test.db") as db:
        migrate(db)
        job = probed(db, "<b>Talk", team="a")
        conclude(db, job, line("speech", 7, 9, SAID), embeddings=pictures([0.1]))
    offline = {"models_dir": folder, "cache_dir": folder / "cache"}
    with service("api", folder, database_url=url, **offline) as api:
        yield api


def test_the_route_and_the_client_agree(api):
    [hit] = api.client.search("宮崎", in_="speech", tags={"team": "a"})
    assert (hit.name, hit.start_s, hit.end_s, hit.in_, hit.text) == (
        "<b>Talk",
        7,
        9,
        "speech",
        SAID,
    )
    answer = api.http.get("/v1/search", params={"q": "宮崎", "in": "text,speech"}).json()
    assert answer == {"hits": [json.loads(hit.model_dump_json())], "warnings": []}
    assert api.client.search("宮崎", tags={"team": "b"}) == []


def test_without_the_encoder_words_are_found_with_a_warning(api):
    with pytest.raises(ApiError, match=r"pictures cannot be searched.*tokenizer\.json"):
        api.client.search("speaks", in_="picture")
    done = run("search", "宮崎", "speaks", "--api-url", api.url)
    assert "0:00:07  0:00:09  speech" in done.stdout
    assert f"<b>Talk  {SAID}" in done.stdout
    assert (done.returncode, done.stderr.split(":")[0]) == (0, "pictures cannot be searched")


@pytest.mark.parametrize(
    "query", ["", "q=+", f"q={'a' * 501}", "q=a&in=sound", "q=a&limit=0", "q=a&tag=x", "q=a&tags=x"]
)
def test_a_bad_search_is_refused(api, query):
    assert api.http.get(f"/v1/search?{query}").status_code == 422
