"""The Compose file, as Compose reads it. No test runs it, for that needs a Docker engine."""

import json
import re
import subprocess

import pytest

from tests.servers.programs import program
from tests.services.processes import REPOSITORY

SECRETS = {"POSTGRES_PASSWORD": "secret", "TAILSLATE_API_KEYS": "admin:" + "k" * 16}


def config(folder, profile, variables):
    compose = program("docker-compose", "docker-compose", "5.5.1")
    file = REPOSITORY / "deploy" / "compose.yaml"
    return subprocess.run(
        [compose, f"--file={file}", f"--profile={profile}", "config", "--format=json"],
        env={"HOME": str(folder), "DOCKER_HOST": f"unix://{folder}/none", **variables},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("profile", ["cpu", "gpu"])
def test_every_container_is_accepted_by_the_command_line(tmp_path, settings_of, profile):
    done = config(tmp_path, profile, SECRETS)
    assert done.returncode == 0, done.stderr
    services, triton = json.loads(done.stdout)["services"], f"triton-{profile}"
    ours = {name: service for name, service in services.items() if "build" in service}
    assert ours.keys() == {"migrate", "api", "worker", triton}

    settings = {name: settings_of(s["command"], s.get("environment")) for name, s in ours.items()}
    [alias] = ours[triton]["networks"]["default"]["aliases"]
    address = f"{alias}:{settings[triton].server.grpc_port}"
    assert (
        settings["api"].inference.triton == settings["worker"].worker.inference.triton == (address,)
    )
    assert settings[triton].expect_gpu == (profile == "gpu")

    def volume_at(name, folder):
        [volume] = [each for each in ours[name]["volumes"] if each["target"] == str(folder)]
        return volume["source"], "ro" if volume.get("read_only") else "rw"

    cache = settings["worker"].worker.inference.models.cache_dir
    assert volume_at("worker", cache) == volume_at("api", cache) == ("cache", "rw")
    assert volume_at("api", settings["api"].publishing.published_models) == ("models", "ro")
    assert volume_at(triton, settings[triton].publishing.published_models) == ("models", "rw")

    for service in ours.values():
        dockerfile = (REPOSITORY / service["build"]["dockerfile"]).read_text()
        assert service["build"].get("target") in [None, *re.findall(r" AS (\S+)", dockerfile)]
        # A new volume is root's, unless the image has a folder of the user's where it is mounted.
        [owned] = re.findall(r"install -d -o 1000 -g 1000 (.*)", dockerfile)
        assert {each["target"] for each in service["volumes"]} <= set(owned.split())


@pytest.mark.parametrize("name", SECRETS)
def test_no_secret_has_a_default(tmp_path, name):
    done = config(tmp_path, "cpu", SECRETS | {name: ""})
    assert done.returncode != 0
    assert name in done.stderr
