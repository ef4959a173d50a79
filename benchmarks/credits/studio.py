"""What one title is made with: its frame, language, footage, grounds and pens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from PIL import Image, ImageDraw, ImageFont

from benchmarks.credits.footage import HEIGHT, TAKE_S, WIDTH, clouds
from benchmarks.credits.frames import Frame, Overlay, Picture, dimmed, frame_of, still, window
from benchmarks.credits.words import Words

_font = cache(ImageFont.truetype)


@dataclass(frozen=True)
class Pen:
    font: str
    size: int
    colour: str = "white"
    outline: int = 0

    def width(self, text: str) -> float:
        return _font(self.font, self.size).getlength(text)

    def write(self, page: Image.Image, x: float, y: float, text: str, align: str = "m") -> None:
        """One line, centred on `y`, with `x` at its left, middle or right."""
        ImageDraw.Draw(page).text(
            (x, y),
            text,
            self.colour,
            _font(self.font, self.size),
            anchor=f"{align}m",
            stroke_width=self.outline,
            stroke_fill="black",
        )

    def wrap(self, text: str, width: float) -> list[str]:
        """Lines no wider than `width`. A "/" starts a new one."""
        lines: list[str] = []
        for paragraph in text.split("/"):
            lines.append("")
            for word in paragraph.split():
                if lines[-1] and self.width(f"{lines[-1]} {word}") > width:
                    lines.append("")
                lines[-1] = f"{lines[-1]} {word}".strip()
        return lines


@dataclass(frozen=True)
class Studio:
    rng: Random
    words: Words
    takes: Sequence[Picture]
    width: int
    height: int

    @property
    def english(self) -> Words:
        return Words(self.rng)

    def page(self, colour: str | None = None) -> Image.Image:
        return Image.new("RGBA", (self.width, self.height), colour or 0)

    def card(self, pen: Pen, text: str, y: float = 0.5) -> Overlay:
        """Centred lines, around a fraction `y` of the height."""
        page, lines = self.page(), pen.wrap(text, 0.82 * self.width)
        for i, line in enumerate(lines):
            offset = (i - (len(lines) - 1) / 2) * pen.size * 1.4
            pen.write(page, self.width / 2, y * self.height + offset, line)
        return Overlay(page)

    def flat(self, colour: str = "black") -> Picture:
        return still(self.page(colour))

    def textured(self, dark: Sequence[int], light: Sequence[int], speed: float = 0) -> Picture:
        """Paper, cloth or smoke, which drifts to and fro at `speed` pixels a second."""
        frame = frame_of(clouds(self.rng, (self.width + 400, self.height), dark, light))
        return lambda t: window(frame, int(abs(t * speed % 800 - 400)), 0, self.width, self.height)

    def footage(self, level: float = 1) -> Picture:
        """Takes one after another, for as long as is asked, at a level of brightness."""
        order = self.rng.sample(self.takes, len(self.takes))
        shot_s = self.rng.uniform(3, TAKE_S)
        x, y = (WIDTH - self.width) // 2, (HEIGHT - self.height) // 2

        def picture(t: float) -> Frame:
            index, within = divmod(t, shot_s)
            frame = order[int(index) % len(order)](within)
            return dimmed(window(frame, x, y, self.width, self.height), level)

        return picture
