"""Authorization: API keys with scopes or, where no keys are set, a check against other sites."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from secrets import compare_digest
from typing import Annotated

from fastapi import Depends, HTTPException, Request, params
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from tailslate_services.api.misspellings import refuse_misspelt_query
from tailslate_services.api.platform import Platform
from tailslate_services.api.previews import passes
from tailslate_services.settings.api import SCOPES, AccessSettings, Scope, is_loopback

_bearer = HTTPBearer(auto_error=False, scheme_name="key", description="Needed where keys are set.")
Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


def needs(scope: Scope, *, or_pass: bool = False) -> params.Depends:
    """For a route's `dependencies`. It also applies the rate limit, and refuses a misspelt query.

    With `or_pass`, the cookie from `POST /v1/jobs/{id}/pass` is accepted in place of a key.
    """
    return params.Security(_ScopeCheck(scope, or_pass), scopes=[scope])  # OpenAPI lists these.


async def authorize(request: Request, dependencies: Iterable[object]) -> None:
    """Run a route's `needs` now. FastAPI runs dependencies only after it has read the body."""
    for each in dependencies:
        if isinstance(each, params.Depends) and isinstance(each.dependency, _ScopeCheck):
            await each.dependency(request, await _bearer(request))
    request.state.authorized = True  # So that the rate limit counts the request once.


@dataclass(frozen=True)
class _ScopeCheck:
    scope: Scope
    or_pass: bool

    async def __call__(self, request: Request, credentials: Credentials) -> None:
        if getattr(request.state, "authorized", False):
            return
        platform: Platform = request.app.state.platform
        settings = platform.settings.access
        key = credentials.credentials if credentials else ""
        if self.or_pass and not key:
            key = _key_of_pass(request, settings.api_keys) or ""
        granted = scopes_of(key, settings.api_keys)
        address = request.client.host if request.client else ""
        platform.rate_limit.admit(key if granted else address)
        if not settings.api_keys:
            refuse_other_sites(request, settings)
        elif not granted:
            detail = "the API key is not valid" if key else "send `Authorization: Bearer KEY`"
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        elif self.scope not in granted:
            challenge = f'Bearer error="insufficient_scope", scope="{self.scope}"'  # RFC 6750.
            detail = f"this needs a key with the scope {self.scope}"
            raise HTTPException(403, detail, {"WWW-Authenticate": challenge})
        refuse_misspelt_query(request)


def _key_of_pass(request: Request, entries: Iterable[str]) -> str | None:
    cookie, job_id = request.cookies.get(passes.COOKIE, ""), request.path_params["id"]
    keys = (each.partition(":")[2] for each in entries)
    session = request.cookies.get(passes.SESSION_COOKIE, "")
    return passes.signing_key(cookie, keys, job_id, time.time(), session)


def scopes_of(key: str, entries: Iterable[str]) -> set[Scope]:
    """Each entry is `SCOPE:KEY`, and a scope includes those below it."""
    return {
        scope
        for entry in entries
        for rank, level in enumerate(SCOPES)
        if compare_digest(entry.encode(), f"{level}:{key}".encode())
        for scope in SCOPES[: rank + 1]
    }


def refuse_other_sites(request: Request, settings: AccessSettings) -> None:
    """Stops cross-site request forgery and DNS rebinding, by which any page can reach loopback."""
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if not (settings.allow_anonymous or is_loopback(name)):
        raise HTTPException(403, "with no API keys set, call the API as localhost or 127.0.0.1")
    foreign = origin is not None and origin.partition("://")[2] != host
    if foreign or request.headers.get("Sec-Fetch-Site") in {"cross-site", "same-site"}:
        raise HTTPException(403, "with no API keys set, other sites may not call the API")
