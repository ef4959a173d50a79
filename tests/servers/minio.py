"""MinIO, as the S3 service."""

import os
import secrets
from itertools import count

import httpx

from tests.servers import free_port
from tests.servers.programs import Server, program, running


def minio(region="us-east-1"):
    return running(lambda folder: Minio(folder, region))


class Minio(Server):
    access_key = "tailslate"

    def __init__(self, folder, region):
        self.region = region
        address = f"127.0.0.1:{free_port()}"
        self.endpoint = f"http://{address}"
        self.secret_key = secrets.token_hex(16)
        self.data = folder / "data"
        self._numbers = count(1)
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "MINIO_ROOT_USER": self.access_key,
            "MINIO_ROOT_PASSWORD": self.secret_key,
            "MINIO_SITE_REGION": region,
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",  # It would ask its maker for a newer version.
        }
        executable = program("minio", "minio-server", "2025.01.20.14.49.07")
        command = [executable, "server", "--quiet", "--address", address, self.data]
        super().__init__(folder, command, env=environment)

    @property
    def settings(self):
        """As `S3Settings` takes them. Without keys, a client asks a cloud for some."""
        return {
            "s3_endpoint": self.endpoint,
            "s3_region": self.region,
            "s3_access_key": self.access_key,
            "s3_secret_key": self.secret_key,
        }

    def is_ready(self):
        try:
            url = f"{self.endpoint}/minio/health/cluster"
            return httpx.get(url, trust_env=False, verify=False).is_success
        except httpx.TransportError:
            return False

    def new_bucket(self):
        name = f"bucket-{next(self._numbers)}"
        (self.data / name).mkdir()  # On one drive a bucket is a folder, and obstore makes none.
        return name
