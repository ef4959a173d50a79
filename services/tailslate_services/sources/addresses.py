"""Guards against SSRF: callers' source and webhook URLs may not reach private addresses."""

import socket
import ssl
import time
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpcore
import httpx

from tailslate.media.http import TIMEOUT
from tailslate.media.source import SourceRefusedError
from tailslate_services.settings.sources import AddressSettings

Address = IPv4Address | IPv6Address

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_NOT_PUBLIC = (  # `is_global` accepts these, in some or all versions of Python.
    ip_network("168.63.129.16/32"),  # Azure's agent on every host.
    ip_network("192.0.0.0/24"),  # Protocol assignments; Oracle Cloud has served metadata here.
    ip_network("224.0.0.0/4"),  # Multicast.
)
# Below the bit rate of any real video. A slower server only ties up a worker, and is timed out.
_MIN_BYTES_PER_S = 16_000


class UrlRefusedError(SourceRefusedError):
    """The URL is malformed, or leads to an address that callers may not reach."""


def is_public(address: Address) -> bool:
    """An IPv6 address that stands for an IPv4 one is judged as that one."""
    if isinstance(address, IPv4Address):
        return address.is_global and not any(address in network for network in _NOT_PUBLIC)
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if inner := address.ipv4_mapped or address.sixtofour:
        return is_public(inner)
    return address in _GLOBAL_UNICAST and address.is_global


def is_allowed(host: str, address: Address, allowed: Iterable[str]) -> bool:
    """Whether we may connect to `host` at `address`, given the operator's networks and names."""
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return is_public(address) or any(_entry_matches(entry, host, address) for entry in allowed)


def check_url(url: str, settings: AddressSettings) -> None:
    """Refuse what can be refused without DNS. `guarded_client` checks names when it connects."""
    parsed = host = None
    with suppress(httpx.InvalidURL, UnicodeError):  # Their messages may quote a password.
        parsed = httpx.URL(url)
        host = parsed.host.encode("idna") and parsed.raw_host.decode()
    if parsed is not None and parsed.scheme not in {"http", "https"}:
        raise UrlRefusedError("the URL must start with http:// or https://")
    if parsed is None or not host or not _is_port(parsed.port):
        raise UrlRefusedError("not a valid URL")
    known = _addresses_without_dns(host)
    if known and not any(is_allowed(host, each, settings.allow_networks) for each in known):
        raise _refusal(host)


def guarded_client(settings: AddressSettings) -> httpx.Client:
    """A client that raises `UrlRefusedError` rather than connect to a private address.

    It ignores proxies, which would resolve names unchecked. SSL_CERT_FILE can name a private CA.
    """
    transport = _GuardedTransport(settings.allow_networks)
    return httpx.Client(transport=transport, timeout=TIMEOUT, trust_env=False)


class _GuardedTransport(httpx.HTTPTransport):
    def __init__(self, allowed: tuple[str, ...]) -> None:
        # httpx has no argument for a network back end, so we replace its pool. We skip its
        # constructor on purpose: if a later version renames `_pool`, requests fail and none goes
        # out unguarded.
        self._pool = httpcore.ConnectionPool(
            ssl_context=httpx.create_ssl_context(),
            keepalive_expiry=httpx.Limits().keepalive_expiry,
            max_connections=None,
            network_backend=_GuardedBackend(allowed),
        )


class _GuardedBackend(httpcore.SyncBackend):
    """Every connection is made here, a redirect's too. TLS goes on top, and verifies the name."""

    def __init__(self, allowed: tuple[str, ...]) -> None:
        self._allowed = allowed

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.NetworkStream:
        if not _is_port(port):
            raise UrlRefusedError("not a valid URL")
        try:
            answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise httpcore.ConnectError(f"{host}: {error}") from None

        failure: Exception = _refusal(host)
        for *_, (numeric_host, *_) in answers:
            if is_allowed(host, ip_address(numeric_host), self._allowed):
                # Connect to the checked address, since a second DNS look-up could give another.
                try:
                    to = (str(numeric_host), port, timeout, local_address, socket_options)
                    return _MinimumRateStream(super().connect_tcp(*to))
                except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                    failure = error
        raise failure


class _MinimumRateStream(httpcore.NetworkStream):
    """Times out a response that trickles. httpx's own timeout restarts with every byte received."""

    def __init__(self, stream: httpcore.NetworkStream) -> None:
        self._stream = stream
        self._behind_s = 0.0

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if timeout is not None and (timeout := timeout - self._behind_s) <= 0:
            raise httpcore.ReadTimeout
        began = time.monotonic()
        data = self._stream.read(max_bytes, timeout)
        lost_s = time.monotonic() - began - len(data) / _MIN_BYTES_PER_S
        self._behind_s = max(0, self._behind_s + lost_s)
        return data

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._behind_s = 0  # A new request.
        self._stream.write(buffer, timeout)

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        return _MinimumRateStream(self._stream.start_tls(ssl_context, server_hostname, timeout))

    def get_extra_info(self, info: str) -> object:
        return self._stream.get_extra_info(info)


def _entry_matches(entry: str, host: str, address: Address) -> bool:
    try:
        return address in ip_network(entry, strict=False)
    except ValueError:
        return fnmatchcase(host.lower().rstrip("."), entry.lower().rstrip("."))


def _addresses_without_dns(host: str) -> list[Address]:
    name = host.rstrip(".")
    if name == "localhost" or name.endswith(".localhost"):
        return [ip_address("127.0.0.1"), ip_address("::1")]
    with suppress(ValueError):
        return [ip_address(name)]
    with suppress(OSError):  # The resolver also takes 2130706433 and 0x7f.1 as addresses.
        return [ip_address(socket.inet_aton(name))]
    return []


def _is_port(port: int | None) -> bool:
    return port is None or 0 < port < 2**16


def _refusal(host: str) -> UrlRefusedError:
    return UrlRefusedError(
        f"{host} is not a public address; the operator can allow it with --allow-networks"
    )
