"""The web app's files. They hold no data, so they need no key."""

from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

router = APIRouter(include_in_schema=False)

_FOLDER = Path(str(files("tailslate_services").joinpath("web")))
# Not `mimetypes`: on some systems it calls JavaScript plain text, and browsers then refuse it.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {
    path.relative_to(_FOLDER).as_posix(): path
    for path in _FOLDER.rglob("*")
    if path.suffix in _MEDIA_TYPES
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # After an upgrade, no cached old script may run.
}


@router.get("/")
def get_web_app() -> Response:
    return Response((_FOLDER / "index.html").read_bytes(), 200, _HEADERS, "text/html")


@router.get("/docs")
def get_api_reference() -> Response:
    return Response((_FOLDER / "docs.html").read_bytes(), 200, _HEADERS, "text/html")


@router.get("/web/{name:path}")
def get_web_file(name: str) -> Response:
    if (path := _FILES.get(name)) is None:
        raise HTTPException(404, "the web app has no such file")
    return Response(path.read_bytes(), 200, _HEADERS, _MEDIA_TYPES[path.suffix])
