import subprocess

from tests.services.processes import TAILSLATE, service


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(tmp_path, clip):
    # With these off, no generated URL is ever looked up or fetched.
    closed = {"remote_sources": False, "webhooks": False}
    with service("up", tmp_path, workers=1, replicas=0, **closed) as up:
        for body in (
            {"source": f"{up.url}/film.mp4"},
            {"source": str(clip), "webhook": {"url": up.url, "secret": "s" * 16}},
        ):
            assert up.http.post("/v1/jobs", json=body).status_code == 422
        answer = up.http.post(
            "/v1/jobs",
            files={"file": clip.read_bytes()},
            data={"webhook": f'{{"url": "{up.url}", "secret": "{"s" * 16}"}}'},
        )
        assert answer.json()["detail"] == "webhooks are switched off"
        up.markers(up.client.upload(clip, pipelines=["shots"]))

        checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
        command = [TAILSLATE.with_name("schemathesis"), "run", f"{up.url}/openapi.json"]
        command += ["--checks", checks, "--generation-deterministic", "--max-examples", "15"]
        command += ["--phases", "examples,coverage,fuzzing", "--request-timeout", "120"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=500)
        assert done.returncode == 0, done.stdout
        assert [record for record in up.records() if record["level"] == "error"] == []
