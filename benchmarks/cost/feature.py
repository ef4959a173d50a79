"""A 90-minute 1080p film that needs no footage: the sample film, looped, with a longer roll."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cost.measure import run
from examples import sample_film as sample

CREDITS_S = (5292.0, 5391.0)

# Grain gives the drawn pictures a real film's bit rate, and so its cost to decode.
_ENCODING = "-vf scale=1920:1080,noise=alls=6:allf=t -c:v libx264 -preset superfast -b:v 4M -g 96"


def draw_feature(path: Path) -> Path:
    with TemporaryDirectory() as scratch:
        parts = {
            "story": [sample.story(6)],
            "ending": [sample.cards(), sample.roll(90), sample.black(1), sample.scene(7, 15)],
        }
        for name, pictures in parts.items():
            small = sample.render(Path(scratch, f"small_{name}.mp4"), *pictures)
            run(["ffmpeg", "-v", "error", "-i", small, *_ENCODING.split(), f"{scratch}/{name}.mp4"])
        listing = Path(scratch, "parts.txt")
        listing.write_text("file story.mp4\n" * 126 + "file ending.mp4\n")
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part.mp4")
        run(["ffmpeg", "-v", "error", "-y", "-f", "concat", "-i", listing, "-c", "copy", draft])
        return draft.replace(path)
