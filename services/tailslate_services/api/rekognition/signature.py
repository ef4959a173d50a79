"""Checks a request's AWS Signature Version 4, by signing it again with botocore."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from secrets import compare_digest

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from fastapi import Request

from tailslate_services.api.rekognition.errors import RekognitionError

_ACCESS_KEY_ID = "tailslate"
_SERVICE = "rekognition"
# The widest that Amazon's services allow, so that any clock which suits them suits us.
_MAX_SKEW = timedelta(minutes=15)
_TIMESTAMP = "%Y%m%dT%H%M%SZ"
# Otherwise a captured request could be sent to another server, or as another operation.
_MUST_BE_SIGNED = {"host", "x-amz-target"}

_AUTHORIZATION = re.compile(
    r"AWS4-HMAC-SHA256 +Credential=(?P<id>[^/]+)/[0-9]{8}/(?P<region>[^/]*)/[^/]+/aws4_request"
    r", *SignedHeaders=(?P<headers>[^, ]+), *Signature=(?P<signature>[0-9a-f]{64})"
)


class _Signer(SigV4Auth):  # type: ignore[misc]
    def headers_to_sign(self, request: AWSRequest) -> object:
        """All of them: other clients sign some that botocore would not, such as `User-Agent`."""
        return request.headers


def signing_key(request: Request, body: bytes, keys: Iterable[str]) -> str:
    """The one of these API keys that signed the request."""
    claim = _claim(request)
    signed = AWSRequest("POST", "http://host" + _path_and_query(request), data=body)
    signed.context["timestamp"] = _timestamp(request)
    for name in set(claim["headers"].split(";")):
        for value in request.headers.getlist(name):
            signed.headers[name] = value  # This appends.
    # botocore signs this header in place of the body.
    digest = sha256(body).hexdigest()
    if signed.headers.get_all("x-amz-content-sha256", [digest]) != [digest]:
        raise RekognitionError(
            "InvalidSignatureException", "X-Amz-Content-SHA256 is not the hash of the body"
        )
    for key in keys:
        signer = _Signer(Credentials(_ACCESS_KEY_ID, key), _SERVICE, claim["region"])
        text = signer.string_to_sign(signed, signer.canonical_request(signed))
        if compare_digest(signer.signature(text, signed), claim["signature"]):
            return key
    raise RekognitionError(
        "InvalidSignatureException",
        "the signature does not match: the secret access key must be one of the API keys, "
        "and a proxy must not change the path or the Host header",
    )


def _claim(request: Request) -> re.Match[str]:
    if not (header := request.headers.get("Authorization")):
        raise RekognitionError("MissingAuthenticationTokenException", "the request is not signed")
    claim = _AUTHORIZATION.fullmatch(header)
    if not (claim and _MUST_BE_SIGNED.issubset(claim["headers"].split(";"))):
        raise RekognitionError(
            "IncompleteSignatureException",
            "Authorization must be a Signature Version 4 that covers Host and X-Amz-Target",
        )
    if claim["id"] != _ACCESS_KEY_ID:
        raise RekognitionError(
            "UnrecognizedClientException",
            f"the access key id must be {_ACCESS_KEY_ID!r}, with an API key as the secret",
        )
    return claim


def _path_and_query(request: Request) -> str:
    target: bytes = request.scope["raw_path"] + b"?" + request.scope["query_string"]
    return target.decode("latin-1")


def _timestamp(request: Request) -> str:
    stamp, now = request.headers.get("X-Amz-Date", ""), datetime.now(UTC)
    with suppress(ValueError):
        if abs(datetime.strptime(stamp, _TIMESTAMP).replace(tzinfo=UTC) - now) <= _MAX_SKEW:
            return stamp
        # Some clients correct their clock when they read "Signature expired".
        raise RekognitionError(
            "InvalidSignatureException",
            f"Signature expired: {stamp} is over {_MAX_SKEW.seconds // 60} minutes "
            f"from the server's time, {now:{_TIMESTAMP}}",
        )
    raise RekognitionError("IncompleteSignatureException", "X-Amz-Date must be YYYYMMDDTHHMMSSZ")
