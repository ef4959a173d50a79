"""What the caller's key may do."""

from fastapi import APIRouter, Response

from tailslate_services.api.auth import Credentials, needs, scopes_of
from tailslate_services.api.platform import ThePlatform
from tailslate_services.schemas.jobs import Document
from tailslate_services.settings.api import SCOPES, Scope

router = APIRouter(prefix="/v1/key", tags=["keys"])


class KeyInfo(Document):
    scope: Scope
    """The highest that the key has. Where no keys are set, every caller has `admin`."""


@router.get("", dependencies=[needs("read")])
async def get_key(platform: ThePlatform, credentials: Credentials, response: Response) -> KeyInfo:
    """Check a key, as before a long upload."""
    response.headers["Cache-Control"] = "no-store"
    granted = scopes_of(
        credentials.credentials if credentials else "", platform.settings.access.api_keys
    )
    return KeyInfo(scope=max(granted or SCOPES, key=SCOPES.index))
