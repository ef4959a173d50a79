"""A pass is a signed cookie that gives access to one job's video and frames.

Browsers need it because `<video>` and `<img>` cannot send an API key. It is signed with the key
that asked for it, so any API process can check it, it does not reveal the key, and removing the key
revokes it.
"""

import hmac
import re
from collections.abc import Iterable

COOKIE = "tailslate_pass"
# Short, because a pass cannot be revoked on its own. The web app renews it before it expires.
LIFETIME_S = 3600


def issue(key: str, job_id: str, now_s: float) -> str:
    return _signed(key, job_id, int(now_s) + LIFETIME_S)


def signing_key(cookie: str, keys: Iterable[str], job_id: str, now_s: float) -> str | None:
    """The key that issued this pass, if it is for this job and has not expired."""
    parts = re.fullmatch(r"([0-9]{1,12})\.[0-9a-f]{64}", cookie)
    if not parts or (expiry_s := int(parts[1])) < now_s:
        return None
    return next(
        (k for k in keys if hmac.compare_digest(cookie, _signed(k, job_id, expiry_s))), None
    )


def _signed(key: str, job_id: str, expiry_s: int) -> str:
    signature = hmac.digest(key.encode(), f"pass {expiry_s} {job_id}".encode(), "sha256")
    return f"{expiry_s}.{signature.hex()}"
