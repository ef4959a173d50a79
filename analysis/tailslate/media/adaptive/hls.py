"""Reads HLS playlists (RFC 8216)."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

import m3u8

from tailslate.errors import VideoError
from tailslate.media.adaptive.addresses import resolve, short_name
from tailslate.media.adaptive.manifest import (
    Key,
    MediaSegment,
    Resource,
    Variant,
    drm_error,
    limited,
    live_error,
)
from tailslate.media.source import SourceRefusedError

Fetch = Callable[[str], tuple[str, str]]
"""Gives a playlist's text, and its URL after any redirect."""

_Tags = dict[str, Any]

# The parser compares each key with all before it.
_MAX_KEYS = 10_000
# The parser would refuse a playlist over a bad value in any other.
_USED_TAGS = re.compile(
    r"#EXT(INF|-X-(BYTERANGE|DISCONTINUITY$|ENDLIST|GAP|KEY|MAP|MEDIA|PLAYLIST-TYPE|.*STREAM-INF))"
)
_OTHER_KEY_FORMAT = re.compile(r'KEYFORMAT="(?!identity")')
_SOUND_CODECS = ("mp4a", "ac-3", "ec-3", "ac-4", "opus", "flac", "alac")
_DRM_BY_KEY_FORMAT = {
    "com.apple.streamingkeydelivery": "FairPlay",
    "com.microsoft.playready": "PlayReady",
    "urn:uuid:edef8ba9-79d6-4ace-a3c8-27dcd51d21ed": "Widevine",
}


def is_hls(text: str) -> bool:
    """False for a plain M3U, which is a list of films or songs."""
    return "#EXT-X-" in text


def variants(text: str, url: str, fetch: Fetch) -> list[Variant]:
    """Those of a master playlist that have a picture. A media playlist is its own only variant."""

    @cache
    def segments_at(reference: str) -> list[MediaSegment]:
        media_text, media_url = fetch(resolve(url, reference))
        with _as_invalid():
            if (media := _parse(media_text))["is_variant"]:
                raise VideoError("the master playlist names another master playlist")
            return limited(_segments(media, media_url))

    with _as_invalid():
        playlist = _parse(text)
        if not playlist["is_variant"]:
            only = limited(_segments(playlist, url))
            return [Variant(short_name(url).rpartition("/")[2], None, None, lambda: only)]
        found = []
        for entry in playlist["playlists"]:
            info = entry["stream_info"]
            codecs = info.get("codecs", "").lower().split(",")
            if all(codec.strip().startswith(_SOUND_CODECS) for codec in codecs):
                continue
            width, _, height = info.get("resolution", "").strip('"').lower().partition("x")
            sound = _sound_playlist(playlist["media"], info.get("audio"))
            found.append(
                Variant(
                    name=short_name(entry["uri"]),
                    size=(int(width), int(height)) if height else None,
                    bandwidth=info.get("bandwidth"),
                    picture=partial(segments_at, entry["uri"]),
                    sound=partial(segments_at, sound) if sound else list,
                )
            )
        return found


def references(text: str, url: str) -> set[str]:
    """Every playlist and media segment that this playlist names."""
    kinds = ("playlists", "iframe_playlists", "image_playlists", "media", "segments", "segment_map")
    with _as_invalid():
        playlist = _parse(text)
    found = set()
    for entry in (entry for kind in kinds for entry in playlist[kind] if entry.get("uri")):
        with suppress(SourceRefusedError):
            found.add(resolve(url, entry["uri"]))
    return found


def _parse(text: str) -> _Tags:
    def before_tag(line: str, number: int, playlist: _Tags, state: _Tags) -> bool:
        """Notes what the parser would lose. Returns whether it should skip the tag."""
        if line.startswith("#EXT-X-MAP"):  # A key applies to it only if the key comes first.
            keys_of_maps.append(state["current_key"])
        elif line.startswith("#EXTINF"):
            state.setdefault("segment", {})["rounded"] = "." not in line.partition(",")[0]
        elif line.startswith("#EXT-X-KEY"):  # The same key may be offered in several formats.
            return has_plain_key and bool(_OTHER_KEY_FORMAT.search(line))
        return not _USED_TAGS.match(line)

    if text.count("#EXT-X-KEY") > _MAX_KEYS:
        raise VideoError(f"the playlist has more than {_MAX_KEYS:,} keys")
    if "#EXT-X-DEFINE" in text:
        raise VideoError("the playlist uses variables (EXT-X-DEFINE), which are not supported")
    keys = [line for line in text.splitlines() if "METHOD=AES-128" in line]
    has_plain_key = not all(map(_OTHER_KEY_FORMAT.search, keys))
    keys_of_maps: list[_Tags | None] = []
    playlist: _Tags = m3u8.parse(text, custom_tags_parser=before_tag)
    for init, key in zip(playlist["segment_map"], keys_of_maps, strict=True):
        init["key"] = key
    return playlist


def _sound_playlist(media: list[_Tags], group: str | None) -> str | None:
    """That of the group's default sound, else of its first. None if it is with the picture."""
    members = [m for m in media if m.get("type") == "AUDIO" and m.get("group_id") == group]
    return max(members, key=lambda m: m.get("default") == "YES", default={}).get("uri")


def _segments(playlist: _Tags, url: str) -> Iterator[MediaSegment]:
    if not playlist["is_endlist"] and playlist["playlist_type"] != "vod":
        raise live_error("its playlist has no EXT-X-ENDLIST")
    start_s, run, next_offset = 0.0, 0, 0
    for number, entry in enumerate(playlist["segments"], playlist["media_sequence"]):
        if "uri" not in entry:  # Tags after the last segment.
            continue
        if not 0 <= entry["duration"] < math.inf:
            raise ValueError("a duration is out of range")
        data = _resource(entry, url, number, next_offset)
        init = _resource(tags, url, number, 0) if (tags := entry.get("init_section")) else None
        run += entry["discontinuity"]
        end_s = start_s + entry["duration"]
        gap, rounded = bool(entry["gap_tag"]), entry["rounded"]
        yield MediaSegment(data, init, start_s, end_s, run, gap=gap, rounded=rounded)
        start_s, next_offset = end_s, data.offset + (data.length or 0)


def _resource(tags: _Tags, url: str, number: int, next_offset: int) -> Resource:
    key = _key(tags.get("key") or {}, url, number)
    if not tags.get("byterange"):
        return Resource(resolve(url, tags["uri"]), key=key)
    length, _, offset = tags["byterange"].partition("@")
    if "-" in tags["byterange"]:
        raise ValueError("a byte range is negative")
    return Resource(resolve(url, tags["uri"]), int(offset or next_offset), int(length), key)


def _key(tags: _Tags, url: str, number: int) -> Key | None:
    method, key_format = tags.get("method", "NONE"), tags.get("keyformat", "identity").lower()
    if method == "NONE":
        return None
    if method != "AES-128" or key_format != "identity":
        raise drm_error(_DRM_BY_KEY_FORMAT.get(key_format, method[:32]))
    iv = int(tags["iv"], 16) if "iv" in tags else number
    return Key(resolve(url, tags["uri"]), iv.to_bytes(16))


@contextmanager
def _as_invalid() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, OverflowError):  # Their messages may quote a signed URL.
        raise VideoError("not a valid HLS playlist: a tag has a missing or bad value") from None
