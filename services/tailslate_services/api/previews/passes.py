"""A pass is a signed cookie that gives access to one job's video and frames.

Browsers need it because `<video>` and `<img>` cannot send an API key. It is signed with the key
that asked for it, so any API process can check it, it does not reveal the key, and removing the key
revokes it. The signature also covers the web app's session cookie, if one was sent, so the app
ends all of a browser's passes by deleting that.
"""

import hmac
import re
from collections.abc import Iterable

COOKIE = "tailslate_pass"
SESSION_COOKIE = "tailslate_session"
# Short, because the server cannot revoke one pass. The web app renews it before it expires.
LIFETIME_S = 3600


def issue(key: str, job_id: str, now_s: float, session: str = "") -> str:
    return _signed(key, job_id, int(now_s) + LIFETIME_S, session)


def signing_key(
    cookie: str, keys: Iterable[str], job_id: str, now_s: float, session: str = ""
) -> str | None:
    """The key that issued this pass, if it is for this job and session, and has not expired."""
    parts = re.fullmatch(r"([0-9]{1,12})\.[0-9a-f]{64}", cookie)
    if not parts or (expiry_s := int(parts[1])) < now_s:
        return None
    signed = (k for k in keys if hmac.compare_digest(cookie, _signed(k, job_id, expiry_s, session)))
    return next(signed, None)


def _signed(key: str, job_id: str, expiry_s: int, session: str) -> str:
    message = f"pass {expiry_s} {job_id} {session}".rstrip()
    return f"{expiry_s}.{hmac.digest(key.encode(), message.encode(), 'sha256').hex()}"
