"""No test here connects to anything but its own loopback servers, or looks up a name."""

import socket
import ssl
from ipaddress import ip_address

import httpx
import pytest
import trustme
from hypothesis import given, settings
from hypothesis import strategies as st

from tailslate.media.http import HttpSource
from tailslate_services.settings.group import SettingsError
from tailslate_services.settings.loading import load
from tailslate_services.settings.sources import AddressSettings
from tailslate_services.sources.addresses import (
    UrlRefusedError,
    check_url,
    guarded_client,
    is_allowed,
    is_public,
)
from tests.servers.files import files


def allowing(*entries):
    return AddressSettings.of(allow_networks=entries)


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """From a name to the answers that its look-ups get in turn, each a list of addresses."""
    answers = {}
    real = socket.getaddrinfo

    def getaddrinfo(host, port, *arguments, **options):
        numbers = answers[host].pop(0) if host in answers else [host]
        assert all(ip_address(each).is_loopback for each in numbers)
        return [info for each in numbers for info in real(each, port, *arguments, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return answers


@pytest.fixture
def server(tmp_path):
    (tmp_path / "a").write_bytes(b"\0video")
    with files(tmp_path) as server:
        yield server


@pytest.mark.parametrize(
    "address",
    [
        *("0.0.0.0", "127.9.9.9", "10.0.0.1", "172.31.0.1", "192.168.1.1", "169.254.0.1"),
        *("100.64.0.1", "224.0.0.1", "255.255.255.255", "192.0.0.100", "168.63.129.16"),
        *("::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1", "::10.0.0.1"),
        *("::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::", "2001::1"),
    ],
)
def test_these_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    "address", ["11.0.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1", "2002:b00:1::"]
)
def test_these_are_public(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize(
    ("entry", "allowed"),
    [
        *[(each, True) for each in ("10.1.0.0/16", "10.1.2.3", "NAS.lan", "*.lan")],
        *[(each, False) for each in ("10.2.0.0/16", "::/0", "lan", "as.lan", "*.nas.lan")],
    ],
)
def test_the_operator_allows_networks_and_names(entry, allowed):
    for address in ("10.1.2.3", "::ffff:10.1.2.3"):
        assert is_allowed("nas.lan.", ip_address(address), [entry]) == allowed


@pytest.mark.parametrize("entry", ["10.0.0.0/33", "10.0.0", "http://nas.lan", "nas.lan:80", "*"])
def test_a_bad_entry_is_named(entry):
    with pytest.raises(SettingsError, match=r"--allow-networks: .* is not a network"):
        load(AddressSettings, {"allow_networks": entry})


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "[::1]", "[::ffff:7f00:1]", "2130706433", "0x7f.1", "LOCALHOST.", "a.test@127.1"],
)
def test_a_literal_private_address_is_refused_at_submission_unless_allowed(host):
    with pytest.raises(UrlRefusedError, match="--allow-networks"):
        check_url(f"http://{host}:8/a", allowing())
    check_url(f"http://{host}:8/a", allowing("127.0.0.0/8", "::1"))


@pytest.mark.parametrize(
    "url",
    ["", "a.test/b", "ftp://a.test", "http://", "http://a.test:70000", "http://me:hunter2/@a.test"],
)
def test_a_malformed_url_is_refused_and_not_quoted(url):
    with pytest.raises(UrlRefusedError) as caught:
        check_url(url, allowing())
    assert "hunter2" not in str(caught.value)
    assert caught.value.__context__ is None


def test_a_name_passes_submission_without_a_look_up():
    check_url("https://films.test/a?b", allowing())
    check_url("https://bücher.test/a", allowing())


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.sampled_from([*"[]:@/.%0a\\ é\0\ud800", "xn--", "::1"])).map("".join))
def test_any_text_is_refused_or_is_a_url_that_can_be_requested(text):
    try:
        check_url(f"http://{text}", AddressSettings.model_construct())
    except UrlRefusedError:
        return
    assert httpx.Request("GET", f"http://{text}").url.host


def test_a_name_for_a_private_address_is_refused_unless_allowed(server, names):
    names["films.test"] = [["127.0.0.1"]] * 2
    url = f"http://films.test:{server.port}/a"
    with guarded_client(allowing()) as client, pytest.raises(UrlRefusedError):
        client.get(url)
    assert not server.requests
    with guarded_client(allowing("films.test")) as client:
        assert client.get(url).content == b"\0video"


def test_a_redirect_cannot_leave_the_allowed_addresses(server):
    with files(server.folder, host="127.0.0.2") as private:
        server.redirects = {"a": private.url("a")}
        with pytest.raises(UrlRefusedError):
            HttpSource(server.url("a"), guarded_client(allowing("127.0.0.1")))
        assert (len(server.requests), len(private.requests)) == (1, 0)


def test_the_address_that_was_checked_is_the_one_connected_to(server, names):
    names["films.test"] = [["127.0.0.2", "127.0.0.1"], ["127.0.0.2"]]
    server.headers = {"Connection": "close"}
    url = f"http://films.test:{server.port}/a"
    with guarded_client(allowing("127.0.0.1")) as client:
        assert client.get(url).content == b"\0video"
        with pytest.raises(UrlRefusedError):
            client.get(url)


def test_tls_verifies_the_name_and_not_the_address(server, names, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(server.folder / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(server.folder / "ca.pem"))
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("films.test").configure_cert(tls)
    names.update({"films.test": [["127.0.0.1"]], "other.test": [["127.0.0.1"]]})
    with files(server.folder, tls=tls) as secure, guarded_client(allowing("*.test")) as client:
        assert client.get(f"https://films.test:{secure.port}/a").content == b"\0video"
        with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
            client.get(f"https://other.test:{secure.port}/a")


def test_a_proxy_in_the_environment_is_not_used(server, monkeypatch):
    with files(server.folder) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url(""))
        monkeypatch.setenv("no_proxy", "")
        with guarded_client(allowing("127.0.0.1")) as client:
            assert client.get(server.url("a")).is_success
        assert not proxy.requests
