"""A season on a running platform."""

import json

from tailslate.engine.artefacts import folder_of
from tests.episodes import found
from tests.servers import eventually
from tests.services.processes import run, service

SPARSE = {"head_s": 10, "tail_s": 10}


def test_a_season_arrives_in_any_order_is_decoded_once_and_is_deleted(season, tmp_path):
    paths, markers = season

    def submit(series, number):
        options = {"series": {"series": series, "episode": number + 1, **SPARSE}}
        name = f"{3 - number} from last"  # The numbers give the order, whatever the names.
        return up.client.upload(paths[number], name=name, pipelines=["series"], options=options)

    def events(job, type):
        return [event.data for event in up.client.events(job.id) if event.type.endswith(type)]

    def stored(job):
        return list((tmp_path / "data/storage" / folder_of(job.video.fingerprint)).glob("*"))

    with service("up", tmp_path, workers=2, replicas=0) as up:
        jobs = {}
        for number in (1, 2, 0):
            jobs[number] = up.client.wait(submit("one by one", number).id)
            assert events(jobs[number], "segment.completed")
        results = [up.client.result(jobs[number].id) for number in range(3)]
        assert [found(result) for result in results] == markers
        assert [result.warnings for result in results] == [[], [], []]

        assert events(jobs[1], "job.succeeded")[0]["result"]["markers"] == []
        revisions = events(jobs[1], "job.revised")
        assert [
            (each["caused_by"], [m["type"] for m in each["markers"]]) for each in revisions
        ] == [
            (jobs[2].id, ["intro"]),
            (jobs[0].id, ["recap", "intro"]),
        ]

        options = json.dumps({"series": SPARSE})
        arguments = ["-p", "series", "--options", options, "--wait", "--format", "json"]
        done = run("submit", paths[0].parent, *arguments, api_url=up.url)
        printed = {line["source"]: line for line in map(json.loads, done.stdout.splitlines())}
        for path, result in zip(paths, results, strict=True):
            assert printed[path.name]["markers"] == result.model_dump()["markers"]
            assert printed[path.name]["stats"]["frames_decoded"] == 1
        assert events(jobs[1], "job.revised") == revisions, "that was another season"

        for job in up.client.jobs():
            if job.id != jobs[2].id:
                up.client.delete(job.id)
        eventually(lambda: not stored(jobs[0]) and not stored(jobs[1]))
        assert len(stored(jobs[2])) == 1
        assert found(up.client.result(jobs[2].id)) == markers[2]
