"""Who may do what: API keys with scopes, and for an API with no keys, which pages may call it."""

import time
from collections.abc import Iterable
from secrets import compare_digest
from typing import Annotated

from fastapi import Depends, HTTPException, Request, params
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from tailslate_services.api.platform import ThePlatform
from tailslate_services.api.previews import passes
from tailslate_services.settings.api import SCOPES, AccessSettings, Scope, is_loopback

_bearer = HTTPBearer(auto_error=False, scheme_name="key", description="Needed where keys are set.")
Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


def needs(scope: Scope, *, or_pass: bool = False) -> params.Depends:
    """For a route's `dependencies`. It also counts the request against the caller's rate."""

    async def check(request: Request, platform: ThePlatform, credentials: Credentials) -> None:
        settings = platform.settings.access
        key = credentials.credentials if credentials else ""
        if or_pass and not key:
            key = _key_of_pass(request, settings.api_keys) or ""
        granted = _scopes(key, settings.api_keys)
        address = request.client.host if request.client else ""
        platform.rate_limit.admit(key if granted else address)
        if not settings.api_keys:
            _refuse_other_sites(request, settings)
        elif not granted:
            detail = "the API key is not valid" if key else "send `Authorization: Bearer KEY`"
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        elif scope not in granted:
            raise HTTPException(403, f"this needs a key with the scope {scope}")

    return params.Depends(check)


def _key_of_pass(request: Request, entries: Iterable[str]) -> str | None:
    cookie, job_id = request.cookies.get(passes.COOKIE, ""), request.path_params["id"]
    return passes.signer(cookie, (each.partition(":")[2] for each in entries), job_id, time.time())


def _scopes(key: str, entries: Iterable[str]) -> set[Scope]:
    return {
        scope
        for entry in entries
        for rank, level in enumerate(SCOPES)
        if compare_digest(entry.encode(), f"{level}:{key}".encode())
        for scope in SCOPES[: rank + 1]
    }


def _refuse_other_sites(request: Request, settings: AccessSettings) -> None:
    """Any page in a browser can post a form to loopback, or point its own name there."""
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if not (settings.allow_anonymous or is_loopback(name)):
        raise HTTPException(403, "with no API keys set, call the API as localhost or 127.0.0.1")
    foreign = origin is not None and origin.partition("://")[2] != host
    if foreign or request.headers.get("Sec-Fetch-Site") in {"cross-site", "same-site"}:
        raise HTTPException(403, "with no API keys set, other sites may not call the API")
