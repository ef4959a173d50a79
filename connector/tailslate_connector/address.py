"""`HOST:PORT`: parsing it, and resolving it to the replicas behind it."""

import asyncio
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv6Address
from typing import Self

_HOST_AND_PORT = re.compile(
    r"(?:(?P<name>(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?)|\[(?P<ipv6>.+)\]):(?P<port>\d{1,5})", re.ASCII
)


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _HOST_AND_PORT.fullmatch(text.strip())
        if match and 0 < int(match["port"]) < 2**16:
            with suppress(ValueError):
                return cls(match["name"] or str(IPv6Address(match["ipv6"])), int(match["port"]))
        raise ValueError(
            f"bad Triton address {text!r}: expected HOST:PORT, such as localhost:8001 or [::1]:8001"
        )

    async def resolve(self) -> set["Address"]:
        """One address for each IP address that the host has now."""
        loop = asyncio.get_running_loop()
        records = await loop.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        return {Address(str(sockaddr[0]), int(sockaddr[1])) for *_, sockaddr in records}

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
