"""Records the examples that /docs shows, from a real platform that analyses the sample film.

python -m tests.services.api.record_examples
"""

import json
import socket
import tempfile
from pathlib import Path

from examples.sample_film import sample_film
from tailslate_services.api import reference
from tests.servers import eventually
from tests.servers.files import files
from tests.services.processes import service

EXAMPLES = Path(reference.__file__).with_name("examples.json")
KEPT_ITEMS = 2


def shortened(value):
    """With only the first items of each list of objects."""
    if isinstance(value, dict):
        return {key: shortened(each) for key, each in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [shortened(each) for each in value[:KEPT_ITEMS]]
    return value


class Recorder:
    def __init__(self, up):
        self.examples, self._http = {}, up.http
        paths = up.http.get("/openapi.json").json()["paths"]
        self._routes = {
            operation["operationId"]: (method, path, operation.get("parameters", []))
            for path, methods in paths.items()
            for method, operation in methods.items()
        }

    def call(self, name, request=None, /, **parameters):
        method, path, declared = self._routes[name]
        places = {each["name"]: each["in"] for each in declared}
        query, headers = (
            {key: value for key, value in parameters.items() if places[key] == place}
            for place in ("query", "header")
        )
        url = path.format(**parameters)
        answer = self._http.request(method, url, json=request, params=query, headers=headers)
        media_type = answer.raise_for_status().headers.get("Content-Type", "").partition(";")[0]
        example = {"parameters": parameters, "status": str(answer.status_code)}
        if request is not None:
            example["request"] = request
        if media_type == "application/json" and answer.content:
            example |= {"media_type": media_type, "response": shortened(answer.json())}
        elif media_type == "text/event-stream":
            first = "\n\n".join(answer.text.split("\n\n")[:KEPT_ITEMS])
            example |= {"media_type": media_type, "response": first}
        self.examples[name] = example
        return answer


def record(up, source):
    call = (recorder := Recorder(up)).call
    request = {"source": source, "pipelines": ["credits", "text"], "tags": {"batch": "7"}}
    id = call("submit_job", request).json()["id"]
    other = up.client.submit(source, priority=-1).id
    call("cancel_job", id=other)
    call("retry_job", {"source": source}, id=other)
    call("delete_job", id=other)
    credits = next(m for m in up.markers(up.client.job(id)) if m.type == "end_credits")
    for name in ("get_job", "get_result", "list_tasks", "stream_events", "get_video", "issue_pass"):
        call(name, id=id)
    call("list_jobs", tag=["batch=7"])
    call("get_frame", id=id, at_s=credits.start_s)
    detected = {"start_s": credits.start_s, "end_s": credits.end_s}
    change = {"pipeline": "credits", "type": "end_credits", "detected": detected}
    change["corrected"] = detected | {"start_s": credits.start_s + 0.5}
    call("put_corrections", {"corrections": [change]}, id=id, **{"if-match": '"0"'})
    call("get_corrections", id=id)
    call("update_job", {"name": "Morning Wind", "review": "approved"}, id=id)
    call("get_truth", tag=["batch=7"])
    call("search", q="Morning Wind", **{"in": ["text"]})
    eventually(lambda: up.client.pools().video_hour)
    call("set_pool", {"policy": {"minimum": 0, "stabilization_s": 60}}, name="workers")
    for name in ("list_pools", "get_pool_history", "list_pipelines", "list_models", "get_key"):
        call(name)
    for name in ("check_health", "check_readiness", "get_metrics"):
        call(name)
    return recorder.examples


def main():
    settings = {"workers": 1, "replicas": 0, "allow_networks": "127.0.0.1"}
    settings |= {"cpu_node_price": 0.1664, "gpu_node_price": 0.752}
    with tempfile.TemporaryDirectory() as name:
        film = sample_film(Path(name) / "film.mp4")
        with files(film.parent) as server, service("up", film.parent, **settings) as up:
            text = json.dumps(record(up, server.url(film.name)), indent=1)
            text = text.replace(server.url(""), "https://media.example.com/")
    EXAMPLES.write_text(text.replace(f'"{socket.gethostname()}', '"host') + "\n")


if __name__ == "__main__":
    main()
