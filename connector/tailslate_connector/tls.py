"""The certificates and key for TLS connections to Triton."""

import ssl
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Tls:
    """PEM files. Without `ca_file`, the public certificate authorities are trusted.

    `cert_file` and `key_file` are this client's identity, for servers that ask for one.
    """

    ca_file: Path | None = None
    cert_file: Path | None = None
    key_file: Path | None = None

    def __post_init__(self) -> None:
        if (self.cert_file is None) != (self.key_file is None):
            raise ValueError("TLS needs cert_file and key_file together, or neither")
        # gRPC would report an unusable file only as a failure to connect.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            if self.ca_file is not None:
                files = f"authority {self.ca_file}"
                context.load_verify_locations(self.ca_file)
            if self.cert_file is not None:
                files = f"certificate {self.cert_file} with key {self.key_file}"
                context.load_cert_chain(self.cert_file, self.key_file, password="")
        except OSError as error:
            raise ValueError(f"cannot load TLS {files}: {error}") from error
