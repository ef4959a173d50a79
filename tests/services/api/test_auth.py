"""Keys and limits, on an API with no workers."""

import socket

import pytest

from tailslate_services.client import Client
from tailslate_services.settings.commands import ApiSettings
from tailslate_services.settings.group import SettingsError
from tailslate_services.settings.loading import load
from tests.services.processes import run, service

KEYS = {scope: f"{scope}-0123456789abcdef" for scope in ("read", "submit", "admin")}
VIDEO = {"file": ("a.mp4", b"x")}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    keys = ",".join(f"{scope}:{key}" for scope, key in [*KEYS.items(), ("read", "h" * 16)])
    limits = {"max_upload_gb": 0.001, "max_unfinished_jobs": 2, "max_requests_per_s": 10}
    with service("api", tmp_path_factory.mktemp("api"), api_keys=keys, **limits) as running:
        yield running


def key(scope):
    return {"Authorization": f"Bearer {KEYS.get(scope, scope)}"}


@pytest.mark.parametrize(
    ("method", "route", "needs"),
    [
        ("GET", "/v1/jobs/0/events", "read"),
        ("GET", "/v1/jobs/0/tasks", "read"),
        ("GET", "/v1/jobs/0/result", "read"),
        ("PATCH", "/v1/jobs/0", "submit"),
        ("POST", "/v1/jobs/0/cancel", "submit"),
        ("POST", "/v1/jobs/0/retry", "submit"),
        ("DELETE", "/v1/jobs/0", "admin"),
    ],
)
def test_a_key_may_do_what_its_scope_or_a_lower_one_may(api, method, route, needs):
    body = {} if method == "PATCH" else None
    answers = [api.http.request(method, route, json=body, headers=key(scope)) for scope in KEYS]
    lower = list(KEYS).index(needs)
    assert [answer.status_code for answer in answers] == [403] * lower + [404] * (3 - lower)


def test_only_probes_and_documents_are_open(api):
    for route, methods in api.http.get("/openapi.json").json()["paths"].items():
        for method in methods:
            status = api.http.request(method, route.replace("{id}", "0")).status_code
            assert status in ({401, 429} if route.startswith("/v1/") else {200}), route
    assert api.http.get("/v1/jobs", headers=key("w" * 21)).status_code in {401, 429}


@pytest.mark.parametrize(
    "route",
    [
        "POST /v1/jobs",
        "PATCH /v1/jobs/0",
        "POST /v1/jobs/0/retry",
        "PUT /v1/jobs/0/corrections",
        "PUT /v1/pools/workers",
    ],
)
def test_the_key_is_checked_before_the_body_is_read(api, route):
    head = f"{route} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {KEYS['read']}\r\n"
    with socket.create_connection(("127.0.0.1", api.settings["port"]), timeout=50) as connection:
        connection.sendall(
            f"{head}Content-Type: application/json\r\nContent-Length: 9\r\n\r\n".encode()
        )
        assert connection.recv(12) == b"HTTP/1.1 403"


def test_an_upload_over_the_limit_is_refused_whether_or_not_it_says_its_size(api):
    request = api.http.build_request("POST", "/v1/jobs", files={"file": ("a", bytes(1_100_000))})
    body, headers = request.read(), key("admin") | {"Content-Type": request.headers["Content-Type"]}
    for content in (body, iter([body])):
        answer = api.http.post("/v1/jobs", content=content, headers=headers)
        assert answer.status_code == 413
        assert "1,000,000 bytes" in answer.json()["detail"]


def test_a_full_queue_refuses_new_jobs_but_not_repeats(api):
    def submit(name):
        headers = key("submit") | {"Idempotency-Key": name}
        return api.http.post("/v1/jobs", files=VIDEO, headers=headers)

    first, _, refused = map(submit, "abc")
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "10")
    assert submit("a").json()["id"] == first.json()["id"]
    api.http.post(f"/v1/jobs/{first.json()['id']}/cancel", headers=key("submit"))
    assert submit("c").status_code == 202


def test_a_hasty_caller_is_slowed_and_no_other(api):
    answers = (api.http.get("/v1/models", headers=key("h" * 16)) for _ in range(1000))
    assert next(a for a in answers if a.status_code == 429).headers["Retry-After"] == "1"
    assert api.http.get("/v1/models", headers=key("read")).status_code == 200
    with Client(api.url, "h" * 16) as patient:
        assert all(len(list(patient.jobs(status=["failed"]))) == 0 for _ in range(5))


def test_only_loopback_is_served_unless_there_are_keys_or_the_operator_says_so():
    with pytest.raises(SettingsError, match="--allow-anonymous"):
        load(ApiSettings, {"host": "0.0.0.0"})
    assert load(ApiSettings, {"host": "0.0.0.0", "allow_anonymous": True})
    assert load(ApiSettings, {"host": "0.0.0.0", "api_keys": "read:" + "k" * 16})
    with pytest.raises(SettingsError, match=r"--api-keys: each must be read:KEY.* characters$"):
        load(ApiSettings, {"api_keys": "hunter2"})


def test_what_keeps_a_service_from_starting_is_one_line(api, tmp_path):
    for flags, cause in [
        (["--port", api.settings["port"]], "address already in use"),
        (["--port", 0, "--no-migrate"], "run `tailslate migrate`"),
        (["--triton", "nonsense"], "expected HOST:PORT"),
    ]:
        refusal = run("api", *flags, data_dir=tmp_path)
        assert refusal.returncode
        assert refusal.stderr.count("\n") == 1
        assert cause in refusal.stderr
    assert run("migrate", data_dir=tmp_path).returncode == 0
