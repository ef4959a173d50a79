"""Pictures to cut the pipelines' test films from."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIZE = (640, 360)


def flat(level=0, size=SIZE):
    return np.full((size[1], size[0], 3), level, np.uint8)


def lettered(picture, *lines, top=110, size=28):
    """A picture with centred lines of white text on it."""
    image = Image.fromarray(picture)
    for row, line in enumerate(lines):
        place = (image.width / 2, top + 1.5 * size * row)
        face = ImageFont.load_default(size)
        ImageDraw.Draw(image).text(place, line, "white", face, "ma", stroke_width=1, stroke_fill=0)
    return np.array(image)


def bars(size=SIZE):
    """EBU colour bars, at 75%."""
    colours = [[191 * (bits >> n & 1) for n in (2, 1, 0)] for bits in (7, 6, 3, 2, 5, 4, 1, 0)]
    row = np.array(colours, np.uint8)[np.arange(size[0]) * 8 // size[0]]
    return np.tile(row, (size[1], 1, 1))


def spans(result, type):
    return [(marker.start_s, marker.end_s) for marker in result.markers if marker.type == type]
