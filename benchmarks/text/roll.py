"""Renders a 720p roll whose lines are known, and scores a reading of it."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT, RATE = 1280, 720, 24

# Few roles, so that they repeat as in a real roll. Names are drawn at random and mean nobody.
_ROLES = (
    "Director of Photography,Editor,Producer,Gaffer,Boom Operator,Foley Artist,Compositor,"
    "Stunt Coordinator,Best Boy,Costume Designer,Second Assistant Camera,Casting"
)
_GIVEN = (
    "Ada Bilal Chloe Dmitri Elif Femi Greta Hiro Ilse Joao Kwame Lucia Milo Noor Oscar Pilar Quinn "
    "Rafael Sanjay Tess Umar Vera Wei Ximena Yusuf Zoe"
)
_FAMILY = (
    "Abbott Bjornsen Castillo Dlamini Eze Fitzgerald Gill Huang Iyer Jansen Kaplan Laurent "
    "McAllister Nguyen O'Neill Petrov Qureshi Ricci Silva Thorne Ueda Vogt Walsh Xu Yilmaz Zhang"
)


def render(
    path: Path,
    seed: int,
    credits: int,
    *,
    columns: bool,
    font: Path | None = None,
    size: int = 24,
    speed: int = 4,
) -> list[tuple[str, str]]:
    """Roll roles and names through the picture at `speed` pixels a frame, and return them."""
    random = Random(seed)
    names = [f"{given} {family}" for given in _GIVEN.split() for family in _FAMILY.split()]
    pairs = [(random.choice(_ROLES.split(",")), name) for name in random.sample(names, credits)]
    face = ImageFont.truetype(font, size) if font else ImageFont.load_default(size)
    pitch = round(size * (1.5 if columns else 3.5))
    sheet = Image.new("L", (WIDTH, 2 * HEIGHT + credits * pitch))
    pen = ImageDraw.Draw(sheet)
    for row, (role, name) in enumerate(pairs):
        y = HEIGHT + row * pitch
        if columns:
            pen.text((WIDTH / 2 - size * 0.75, y), role, 200, face, "ra")
            pen.text((WIDTH / 2 + size * 0.75, y), name, 255, face, "la")
        else:
            pen.text((WIDTH / 2, y), role, 200, face, "ma")
            pen.text((WIDTH / 2, y + 1.3 * size), name, 255, face, "ma")

    pixels = np.array(sheet)
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate=RATE, options={"preset": "veryfast"})
        stream.width, stream.height = WIDTH, HEIGHT
        for top in range(0, len(pixels) - HEIGHT, speed):
            frame = av.VideoFrame.from_ndarray(pixels[top : top + HEIGHT], format="gray")
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return pairs


def score(truth: Iterable[object], read: Iterable[object]) -> tuple[int, int]:
    """How many were read exactly, and how many readings are left over: wrong, or a second one."""
    found = Counter(read)
    right = (found & Counter(truth)).total()
    return right, found.total() - right
