"""How much of the feature `credits` fetches when that is an HLS or DASH stream."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cost.measure import TAILSLATE, run, verdict
from tests.servers.files import files
from tests.services.processes import service

_FORMS = {
    "HLS": ["-f", "hls", "-hls_time", 6, "-hls_playlist_type", "vod", "stream.m3u8"],
    "DASH": ["-f", "dash", "-seg_duration", 6, "stream.mpd"],
}
# Each fetches for itself what another may already have.
_WORKERS = 4


def stream_cost(film: Path, credits_s: tuple[float, float]) -> bool:
    met = []
    for form, (*packaging, manifest) in _FORMS.items():
        with TemporaryDirectory() as folder, TemporaryDirectory() as data:
            run(
                [
                    "ffmpeg",
                    "-v",
                    "error",
                    "-i",
                    film,
                    "-c",
                    "copy",
                    *packaging,
                    f"{folder}/{manifest}",
                ]
            )
            size = sum(path.stat().st_size for path in Path(folder).iterdir())
            with files(folder) as server:
                ours = run([TAILSLATE, "analyze", server.url(manifest), "--format", "json"])
                markers, alone = ours.json()["markers"], server.bytes_served
                settings = {"workers": _WORKERS, "replicas": 1, "allow_networks": "127.0.0.1"}
                with service("up", Path(data), **settings) as up:
                    found = up.markers(up.client.submit(server.url(manifest)))
                shared = server.bytes_served - alone
        if [marker.model_dump() for marker in found] != markers:
            raise SystemExit("the platform's markers differ from those of `analyze`")
        start_s = next((m["start_s"] for m in markers if m["type"] == "end_credits"), 0)
        print(f"{form}: {ours.cpu_s:.1f} CPU seconds")
        met += [
            verdict(f"{form}, error of the start, s", abs(start_s - credits_s[0]), 1),
            verdict(f"{form}, share fetched by `analyze`", alone / size, 0.15),
            verdict(f"{form}, share fetched by {_WORKERS} workers", shared / size, 0.15),
        ]
    return all(met)
