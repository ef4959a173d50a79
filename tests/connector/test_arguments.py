import subprocess
import sys

import pytest
import trustme

from tailslate_connector import InProcess, Tls, TritonPool
from tailslate_connector.address import Address


@pytest.mark.parametrize("text", ["localhost:8001", "127.0.0.1:1", "[::1]:65535", "a_b.c-d.:80"])
def test_an_address_prints_as_it_was_written(text):
    assert str(Address.parse(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        *["", "localhost", "localhost:", ":8001", "localhost:0", "localhost:65536"],
        *["localhost:grpc", "http://localhost:8001", "::1:8001", "[nope]:8001", "a..b:8001"],
        *["a b:8001", "a:1,b:2", "x" * 64 + ":8001"],
    ],
)
def test_a_malformed_address_is_refused_by_name(text):
    with pytest.raises(ValueError, match="HOST:PORT") as caught:
        TritonPool([text])
    assert repr(text) in str(caught.value)


@pytest.mark.parametrize("addresses", [[], "localhost:8001"])
def test_addresses_are_a_list_of_at_least_one(addresses):
    with pytest.raises(ValueError, match="a list of at least one"):
        TritonPool(addresses)


@pytest.mark.parametrize("limit", ["deadline_s", "max_in_flight", "max_request_bytes"])
def test_limits_are_positive(limit):
    with pytest.raises(ValueError, match=limit):
        TritonPool(["localhost:8001"], **{limit: 0})


def test_threads_are_positive():
    with pytest.raises(ValueError, match="threads"):
        InProcess({}, threads=0)


def test_unusable_tls_files_are_refused_by_name(tmp_path):
    authority = trustme.CA()
    authority.issue_cert("one").cert_chain_pems[0].write_to_path(tmp_path / "one.pem")
    authority.issue_cert("two").private_key_pem.write_to_path(tmp_path / "two.key")
    with pytest.raises(ValueError, match=r"absent\.pem"):
        Tls(ca_file=tmp_path / "absent.pem")
    with pytest.raises(ValueError, match=r"two\.key"):
        Tls(ca_file=tmp_path / "two.key")
    with pytest.raises(ValueError, match=r"one\.pem with key .*two\.key"):
        Tls(cert_file=tmp_path / "one.pem", key_file=tmp_path / "two.key")
    with pytest.raises(ValueError, match="together"):
        Tls(cert_file=tmp_path / "one.pem")


def test_no_vendor_library_is_imported_before_the_first_request():
    script = (
        "import sys, tailslate_connector as c; c.InProcess({}); c.TritonPool(['localhost:1']);"
        "print(*{'grpc', 'tritonclient', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
