"""The routes, as a caller meets them."""

import json
import socket

import jsonschema_rs
import pytest

import tailslate
from tailslate.exports import EXPORTS
from tailslate_services.client import ApiError
from tailslate_services.schemas.events import json_schema
from tests.servers import eventually
from tests.servers.files import files
from tests.services.processes import REPOSITORY

SHOTS = {"pipelines": ["shots"]}


@pytest.fixture(scope="module")
def finished(up, clip):
    return up.client.wait(up.client.upload(clip, **SHOTS).id)


def stored(up):
    return {path for path in (up.settings["data_dir"] / "storage").rglob("*") if path.is_file()}


def test_every_kind_of_source_gives_the_markers_of_analyze(up, clip, videos, finished):
    expected = tailslate.analyze(clip, "shots").markers
    assert len(expected) > 1
    with files(videos) as server:
        others = [up.client.submit(s, **SHOTS) for s in (str(clip), server.url(clip.name))]
        assert [up.markers(job) for job in [finished, *others]] == [expected] * 3
        assert all("Range" in headers for _, headers in server.requests)
    assert (finished.progress, finished.name, finished.video.duration_s) == (1, "clip.mp4", 12)


@pytest.mark.parametrize(
    "pipelines", [["shots,rigged"], ["shots", "rigged"], ['["shots","rigged"]']]
)
def test_a_form_may_list_its_pipelines_in_any_way_and_after_the_file(up, clip, pipelines):
    parts = [("file", ("C:\\films\\Amélie.mp4", clip.read_bytes()))]
    parts += [("pipelines", (None, each)) for each in pipelines]
    answer = up.http.post("/v1/jobs", files=[*parts, ("priority", (None, "-3"))])
    job = answer.json()
    assert (answer.status_code, answer.headers["Location"]) == (202, f"/v1/jobs/{job['id']}")
    assert (job["status"], job["name"], job["priority"]) == ("queued", "Amélie.mp4", -3)
    assert job["pipelines"] == ["shots", "rigged"]


def test_a_misspelt_parameter_is_refused_and_other_unknown_ones_are_ignored(up, finished):
    job = f"/v1/jobs/{finished.id}"
    for path, sent, meant in [
        ("/v1/jobs", "staus", "status"),
        ("/v1/jobs", "Status[]", "status"),
        ("/v1/jobs", "tags", "tag"),
        ("/v1/jobs", "tga", "tag"),
        (f"{job}/result", "fromat", "format"),
        (f"{job}/result", "correct", "corrected"),
        (f"{job}/events", "aftr", "after"),
        (f"{job}/frame", "sizes", "size"),
    ]:
        answer = up.http.get(path, params={sent: "1"})
        assert answer.status_code == 422, sent
        assert answer.json()["detail"] == f"{sent!r} is not a parameter; did you mean {meant!r}?"
    others = dict.fromkeys(["_", "t", "ts", "v", "page", "start", "sort", "utm_source", ""], "1")
    for path in ["/v1/jobs", job, f"{job}/result", f"{job}/events", f"{job}/frame"]:
        assert up.http.get(path, params=others | {"at_s": 0}).status_code == 200


def test_every_parameter_of_every_route_is_guarded_against_misspelling(up, finished):
    parameters = [
        (method, path.replace("{id}", finished.id), parameter["name"])
        for path, operations in up.http.get("/openapi.json").json()["paths"].items()
        for method, operation in operations.items()
        for parameter in operation.get("parameters", [])
        if parameter["in"] == "query"
    ]
    assert len(parameters) >= 10
    for method, path, name in parameters:
        answer = up.http.request(method, path, params={name + name[-1]: "1"})
        assert answer.status_code == 422, (path, name)
        assert answer.json()["detail"].endswith(f"did you mean {name!r}?")


def test_a_result_comes_in_every_format(up, finished):
    result = up.client.result(finished.id)
    for name, export in EXPORTS.items():
        answer = up.http.get(f"/v1/jobs/{finished.id}/result", params={"format": name})
        assert answer.content.decode() == export.render(result, "clip.mp4")
        assert answer.headers["Content-Type"].startswith(export.media_type)
    with pytest.raises(ApiError, match="choose from json"):
        up.client.export(finished.id, "docx")


def test_events_follow_the_published_schema_and_resume_after_any(up, finished):
    published = json.loads((REPOSITORY / "docs" / "events.schema.json").read_text())
    assert published == json_schema(), "python -m tailslate_services.schemas.events remakes it"
    events = list(up.client.events(finished.id))
    for event in events:
        jsonschema_rs.validate(published, event.model_dump(mode="json"))
    assert [event.sequence for event in events] == list(range(1, len(events) + 1))
    assert [event.type for event in (*events[:2], events[-1])] == [
        f"tailslate.job.{change}" for change in ("submitted", "started", "succeeded")
    ]
    progress = [event.data["progress"] for event in events if "progress" in event.data]
    assert progress == sorted(progress)
    assert events[-1].data["result"] == json.loads(up.client.export(finished.id, "json"))

    route = f"/v1/jobs/{finished.id}/events"
    first = up.http.get(route, headers={"Last-Event-ID": "3"}).text.partition("\n\n")[0]
    fields = dict(line.split(": ", 1) for line in first.split("\n"))
    assert (fields["id"], fields["event"]) == ("4", events[3].type)
    assert json.loads(fields["data"]) == events[3].model_dump(mode="json")
    assert up.http.get(route, params={"after": len(events)}).status_code == 204


def test_a_result_too_large_for_an_event_is_linked(up, clip, rig):
    job = up.client.submit(str(clip), **rig.job(padding=30_000))
    *_, last = up.client.events(job.id)
    assert last.data["result"] is None
    assert len(up.http.get(last.data["result_url"]).json()["markers"]) == 12


def test_the_list_is_filtered_and_paged(up, clip):
    text = "x=' OR 1 --\u2028%"
    made = [up.client.submit(str(clip), tags={"set": text, "n": str(n)}, **SHOTS) for n in range(3)]
    up.client.wait(made[1].id)
    query = {"tag": f"set={text}", "limit": 2}
    first = up.http.get("/v1/jobs", params=query).json()
    second = up.http.get("/v1/jobs", params=query | {"cursor": first["next"]}).json()
    assert [job["id"] for job in first["jobs"] + second["jobs"]] == [j.id for j in made[::-1]]
    assert second["next"] is None
    tags = {"set": text, "n": "1"}
    assert [job.id for job in up.client.jobs(status=["succeeded"], tags=tags)] == [made[1].id]
    assert list(up.client.jobs(status=["failed", "queued"], tags=tags)) == []


def test_a_repeated_key_gives_the_same_job_and_with_another_body_a_conflict(up, clip, tmp_path):
    first = up.client.upload(clip, idempotency_key="k", **SHOTS)
    kept = stored(up)
    assert up.client.upload(clip, idempotency_key="k", **SHOTS).id == first.id
    (other := tmp_path / clip.name).write_bytes(clip.read_bytes() + b"x")
    for video, priority in [(other, 0), (clip, 1)]:
        with pytest.raises(ApiError, match=first.id) as refusal:
            up.client.upload(video, idempotency_key="k", priority=priority, **SHOTS)
        assert refusal.value.status == 409
    eventually(lambda: stored(up) <= kept)


def test_deleting_a_job_takes_its_upload(up, clip, rig):
    before = stored(up)
    job = up.client.upload(clip, **rig.job("pause"))
    (upload,) = stored(up) - before
    up.client.delete(job.id)
    assert up.http.get(f"/v1/jobs/{job.id}").status_code == 404
    eventually(lambda: not upload.exists())


def test_a_urls_secrets_reach_no_answer_event_or_log(up, videos, clip):
    with files(videos) as server:
        urls = [server.url(n).replace("//", "//me:hunter2@") for n in (clip.name, "missing.mp4")]
        made = [up.client.submit(f"{url}?signature=hunter2", **SHOTS) for url in urls]
        ended = [up.client.wait(job.id) for job in made]
        assert [job.status for job in ended] == ["succeeded", "failed"]
        assert ended[0].source == server.url(clip.name)
        assert "404" in ended[1].error.message
    said = [
        up.http.get(f"/v1/jobs/{job.id}{part}").text for job in made for part in ("", "/events")
    ]
    assert "hunter2" not in "".join([*said, up.log.read_text()])
    assert any(record.get("job_id") == made[1].id for record in up.records())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pipelines": ["credit"]}, "choose from credits"),
        ({"pipelines": []}, "pipelines: "),
        ({"pipelines": ["rigged"], "options": {"rigged": {"at": 1}}}, "rigged.at is not an option"),
        ({"pipelines": ["rigged"], "options": {"rigged": {"at_s": "x"}}}, "rigged.at_s"),
        ({"options": {"shots": {}}}, "'shots' is not one of the job's pipelines"),
        ({"priority": 101}, "priority: "),
        ({"pipeline": "shots"}, "pipeline: Extra"),
        ({"tags": {"a": "\0"}}, "tags.a: "),
        ({"source": "/nowhere/film.mp4"}, "--allow-folders"),
        ({"source": "upload:uploads/1"}, "absolute path"),
        ({"source": "http://127.0.0.2/film.mp4"}, "not a public address"),
        (
            {"webhook": {"url": "http://127.0.0.2/", "secret": "s" * 16}},
            "webhook: 127.0.0.2 is not",
        ),
        ({"webhook": {"url": "http://127.0.0.1/", "secret": "short"}}, "webhook.secret: "),
    ],
)
def test_a_bad_request_gets_a_problem_that_names_the_cause(up, clip, change, cause):
    answer = up.http.post("/v1/jobs", json={"source": str(clip)} | change)
    assert answer.headers["Content-Type"] == "application/problem+json"
    assert answer.status_code == answer.json()["status"] == 422
    assert cause in answer.json()["detail"]


def typed(content, kind):
    return {"content": content, "headers": {"Content-Type": kind}}


FORM = "multipart/form-data; boundary=b"
FILE_PART = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nvideo'


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (typed(b"{", "application/json"), 422, "not valid JSON"),
        (typed(b'{"priority": NaN}', "application/json"), 422, "not valid JSON"),
        (typed(b"[" * 60_000, "application/json"), 422, "not valid JSON"),
        (typed(b"", "application/json"), 422, "source: Field required"),
        (typed(b"null", "application/json"), 422, "body: "),
        (typed(b" " * 70_000, "application/json"), 413, "65,536 bytes"),
        (typed(b"video", "video/mp4"), 415, "multipart/form-data"),
        (typed(b"", "multipart/form-data"), 400, "boundary"),
        (typed(b"--b\r\nno colon\r\n\r\n", FORM), 400, "malformed"),
        (typed(FILE_PART, FORM), 400, "cut short"),
        ({"files": {"pipelines": (None, "shots")}}, 422, "named `file`"),
        ({"files": {"video": ("a.mp4", b"x" * 99_999)}}, 422, "named `file`"),
        ({"files": {"file": ("a.mp4", b"")}}, 422, "empty"),
        ({"files": [("file", ("a.mp4", b"x"))] * 2}, 422, "several"),
        ({"files": {"file": ("a.mp4", b"x"), "tags": (None, "{")}}, 422, "tags is not valid JSON"),
        ({"files": {"file": ("a.mp4", b"x"), "name": (None, "x" * 70_000)}}, 413, "fields"),
    ],
)
def test_a_bad_body_is_refused(up, body, status, cause):
    answer = up.http.post("/v1/jobs", **body)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


@pytest.mark.parametrize("kind", [None, "application/x-www-form-urlencoded", "text/plain"])
def test_a_route_that_takes_only_json_reads_it_under_any_content_type(up, finished, kind):
    headers = {"If-Match": '"0"'} | ({"Content-Type": kind} if kind else {})
    for method, route in [
        ("POST", f"/v1/jobs/{finished.id}/retry"),
        ("PUT", f"/v1/jobs/{finished.id}/corrections"),
        ("PUT", "/v1/pools/workers"),
    ]:
        answer = up.http.request(method, route, content=b'{"typo": 1}', headers=headers)
        assert "typo: Extra inputs are not permitted" in answer.json()["detail"].split("; ")


def test_an_upload_that_is_broken_off_leaves_nothing(up):
    before = stored(up)
    head = f"POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Type: {FORM}\r\n"
    with socket.create_connection(("127.0.0.1", up.settings["port"])) as connection:
        connection.sendall(f"{head}Content-Length: 90000000\r\n\r\n".encode() + FILE_PART)
        connection.sendall(bytes(40_000_000))
        eventually(lambda: stored(up) - before)
    eventually(lambda: stored(up) <= before)


def test_what_does_not_fit_a_jobs_state_is_a_conflict(up, finished, clip, rig):
    running = up.client.submit(str(clip), **rig.job("pause"))
    for method, job, action in [
        ("POST", finished, "cancel"),
        ("POST", finished, "retry"),
        ("POST", running, "retry"),
        ("GET", running, "result"),
    ]:
        assert up.http.request(method, f"/v1/jobs/{job.id}/{action}").status_code == 409
    assert [up.client.cancel(running.id).status for _ in range(2)] == ["cancelled"] * 2


def test_the_catalog_tells_what_can_be_asked_for(up):
    catalog = up.http.get("/v1/pipelines").json()
    served = next(each for each in catalog["pipelines"] if each["name"] == "served")
    assert (served["models"], catalog["formats"]) == (["toy"], list(EXPORTS))
    assert served["options_schema"]["properties"]["at_s"]["default"] == 5
    models = up.http.get("/v1/models").json()
    assert models["backend"] == "onnxruntime"
    assert "text_detection" in [model["name"] for model in models["models"]]


def test_metrics_count_jobs_workers_and_requests(up, finished):
    eventually(lambda: up.metric("tailslate_workers") == 2)
    assert up.metric('tailslate_jobs{status="succeeded"}') >= 1
    assert up.metric('tailslate_http_request_seconds_count{operation="submit_job",status="202"}')


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
    ],
)
def test_with_no_keys_other_sites_are_refused(up, headers, status):
    assert up.http.get("/v1/jobs", headers=headers).status_code == status
