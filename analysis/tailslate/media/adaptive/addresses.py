"""The addresses in a manifest. Here all are URLs, those of files and S3 objects too."""

import os
import re
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote_to_bytes, urljoin, urlsplit

from tailslate.media.source import SourceRefusedError

# Twice the length of a presigned URL with a session token.
_MAX_URL_CHARACTERS = 4096

# By a manifest's scheme, those that it may name. A web server must not steer us to what only we
# can read.
_MAY_NAME = {
    "http": {"http", "https"},
    "https": {"http", "https"},
    "s3": {"http", "https", "s3"},
    "file": {"http", "https", "s3", "file"},
}


def to_url(address: str) -> str:
    """The URL of a path, of an `s3://` address, whose key is literal, or of a URL."""
    if address.startswith("s3://"):
        return "s3://" + quote(address.removeprefix("s3://"))
    if address.lower().startswith(("http://", "https://")):
        return address
    return Path(os.path.normpath(Path(address).absolute())).as_uri()


def to_address(url: str) -> str:
    """The reverse of `to_url`."""
    if is_web(url):
        return url
    parts = urlsplit(url)
    path = os.fsdecode(unquote_to_bytes(parts.path))
    return f"s3://{parts.netloc}{path}" if parts.scheme == "s3" else path


def is_web(url: str) -> bool:
    return urlsplit(url).scheme in {"http", "https"}


def resolve(base: str, reference: str) -> str:
    """The URL that a manifest at `base` means by `reference`, if it may name that."""
    reference, scheme = reference.strip(), urlsplit(base).scheme
    if not is_web(base) and not re.match(r"\w+://|file:", reference):
        # Packagers write file names as they are, so only `?NAME=` begins a query.
        reference = re.sub(r"[:#]|\?(?!\w+=)", lambda found: quote(found[0]), reference)
    try:
        if scheme == "s3" and not urlsplit(reference).scheme:  # `urljoin` does not know s3.
            url = "s3" + urljoin("http" + base.removeprefix("s3"), reference).removeprefix("http")
        else:
            url = urljoin(base, reference)
        parts = urlsplit(url)
    except ValueError:  # Its message may quote a password.
        raise SourceRefusedError("the manifest has an address that is not valid") from None
    if len(url) > _MAX_URL_CHARACTERS:
        raise SourceRefusedError(
            f"the manifest has an address of more than {_MAX_URL_CHARACTERS:,} characters"
        )
    if parts.scheme not in _MAY_NAME[scheme]:
        what = "a local file" if parts.scheme == "file" else f"a {parts.scheme[:16]}: address"
        raise SourceRefusedError(f"this manifest may not name {what}")
    if (parts.scheme == "file" and parts.netloc) or re.search(r"[\x00-\x1f]", to_address(url)):
        raise SourceRefusedError("the manifest has an address that is not valid")
    return url


def with_credentials(url: str, submitted: str) -> tuple[str, str]:
    """A URL with the submitted one's password, and then with its query too, as a CDN may want.

    A URL of any other origin gets neither.
    """
    parts, own = urlsplit(url), urlsplit(submitted)
    if not is_web(url) or _origin(url) != _origin(submitted):
        return url, url
    if "@" not in parts.netloc:
        parts = parts._replace(netloc=own.netloc)
    names = {pair.partition("=")[0] for pair in parts.query.split("&")}
    added = [pair for pair in own.query.split("&") if pair.partition("=")[0] not in names]
    query = "&".join(filter(None, [parts.query, *added]))
    return parts.geturl(), parts._replace(query=query).geturl()


def short_name(url: str) -> str:
    """The file's name, after its folder's unless that could be a token, as some CDNs use."""
    path = PurePosixPath(urlsplit(url).path)
    name, folder = path.name.partition(";")[0][-80:], path.parent.name
    return f"{folder}/{name}" if re.fullmatch(r"[\w.-]{1,20}", folder) else name


def _origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    default_port = ":443" if parts.scheme == "https" else ":80"
    return parts.scheme, parts.netloc.rpartition("@")[2].lower().removesuffix(default_port)
