"""The ways in which end credits are set. Each clip runs from its first ink to its last."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image, ImageDraw

from benchmarks.credits.frames import Clip, Frame, Overlay, Picture, in_turn, inset, ramp
from benchmarks.credits.studio import Pen, Studio


@dataclass(frozen=True)
class Design:
    ground: Picture
    role: Pen
    name: Pen
    case: Callable[[str], str]


def design(s: Studio, ground: str = "black", case: Callable[[str], str] | None = None) -> Design:
    rng = s.rng
    inks = ["white", "white", "#dcdcdc", "#f0d878", "#a8d0f0", "#b0b0b0"]
    match ground:
        case "black":
            picture = s.flat(rng.choice(["black", "black", "#0c0c10"]))
        case "colour":
            picture = s.flat(rng.choice(["#12306b", "#1d5c3f", "#5b2a72", "#b4500f", "#0f7f8c"]))
        case "white":
            picture, inks = s.flat(rng.choice(["white", "#f4f4f0"])), ["black", "#303030"]
        case "wall":
            picture = s.textured((5, 5, 5), rng.choices(range(50, 110), k=3))
        case "paper":
            picture, inks = s.textured((190, 170, 130), (255, 250, 235)), ["#2a1c10", "#601818"]
        case "smoke":
            picture = s.textured((0, 0, 10), rng.choices(range(50, 150), k=3), rng.uniform(8, 40))
        case "picture":
            picture, inks = s.footage(rng.choice([1, 0.8, 0.55])), ["white", "#ffe880"]
        case _:
            raise ValueError(f"no ground is named {ground!r}")
    name = Pen(s.words.font(), rng.randint(12, 19), rng.choice(inks), int(ground == "picture"))
    role = replace(name, size=max(11, name.size - rng.randint(0, 4)), colour=rng.choice(inks))
    # Capitals in a joined-up script are something that no designer sets.
    plain = "Dancing" in name.font or rng.random() < 0.65
    return Design(picture, role, name, case or (str if plain else str.upper))


def _entry(s: Studio, d: Design, page: Image.Image, y: float, layout: str) -> float:
    """Write a role and its names from `y` down, and return where the next may start."""
    middle, line = s.width / 2, d.name.size * 1.4
    role = d.case(s.words.role())
    names = [d.case(s.words.name()) for _ in range(s.rng.choice([1, 1, 1, 2, 3, 5]))]
    match layout:
        case "centred" | "left":
            x, align = (middle, "m") if layout == "centred" else (s.width * 0.12, "l")
            d.role.write(page, x, y, role, align)
            for i, name in enumerate(names, 1):
                d.name.write(page, x, y + i * line, name, align)
            return y + (len(names) + 1.8) * line
        case "gutter":
            d.role.write(page, middle - 10, y, role, "r")
            for i, name in enumerate(names):
                d.name.write(page, middle + 10, y + i * line, name, "l")
            return y + (len(names) + 0.3) * line
        case "leaders":
            left, right = middle - 215, middle + 215
            d.role.write(page, left, y, role, "l")
            d.name.write(page, right, y, names[0], "r")
            first, last = left + d.role.width(role) + 6, right - d.name.width(names[0]) - 6
            for x in range(int(first), int(last), 6):
                ImageDraw.Draw(page).rectangle((x, y + 4, x + 1, y + 5), d.role.colour)
            return y + line
        case "dense":
            small, rows = replace(d.name, size=9), s.rng.randint(5, 14)
            replace(d.role, size=10).write(page, middle, y, role)
            for i in range(4 * rows):
                x = s.width * (0.17 + 0.22 * (i % 4))
                small.write(page, x, y + 15 + 11 * (i // 4), s.words.name())
            return y + 11 * rows + 28
    raise ValueError(f"no layout is named {layout!r}")


def roll(s: Studio, d: Design, seconds: float, layout: str = "", title: str = "") -> Clip:
    """A roll of about `seconds` that enters from below, and leaves at the top."""
    layout = layout or s.rng.choice(["centred", "gutter", "gutter", "leaders", "left"])
    speed = s.height / s.rng.uniform(5, 11)
    length = max(120, int(seconds * speed) - s.height - 80)
    page, y = Image.new("RGBA", (s.width, length + 320)), 20.0
    if title:
        Pen(s.english.font(), 34, "#d01818").write(page, s.width / 2, 30, title)
        y += s.height * s.rng.uniform(0.5, 1.1)
    while y < length:
        y = _entry(s, d, page, y, layout)
    if s.rng.random() < 0.5:
        notice = f"© {s.rng.randint(1975, 2025)} {s.words.coined()} Films. All rights reserved."
        Pen(s.english.font(), 11, d.name.colour).write(page, s.width / 2, y + 40, notice)
    strip = Overlay(page)
    return Clip(
        "end_credits",
        (strip.height + s.height) / speed,
        lambda t: strip.over(d.ground(t), dy=s.height - strip.y - speed * t),
    )


def cards(s: Studio, d: Design, seconds: float, layout: str = "centred") -> Clip:
    """Cards in turn: "centred", "corner", "names" or one "name" alone, or a "full" page."""
    each_s = s.rng.uniform(2.2, 4.2)
    pages = [_card(s, d, layout) for _ in range(max(2, round(seconds / each_s)))]
    picture = in_turn(d.ground, pages, each_s, s.rng.choice([0, 0.3, 0.6]))
    return Clip("end_credits", each_s * len(pages), picture)


def _card(s: Studio, d: Design, layout: str) -> Overlay:
    page, large = s.page(), replace(d.name, size=d.name.size + 6)
    if layout == "full":
        y = s.height * 0.14
        while y < s.height * 0.86 - 5 * d.name.size:
            y = _entry(s, d, page, y, "gutter")
        return Overlay(page)
    x, y, align = s.width / 2, s.height * 0.43, "m"
    if layout == "corner":
        x, align = s.rng.choice([(s.width * 0.08, "l"), (s.width * 0.92, "r")])
        y = s.height * s.rng.choice([0.13, 0.7])
    if layout not in ("names", "name"):
        d.role.write(page, x, y, d.case(s.words.role()), align)
    for i in range(1 if layout == "name" else s.rng.choice([1, 1, 2])):
        large.write(page, x, y + (i + 1) * large.size * 1.25, d.case(s.words.name()), align)
    return Overlay(page)


def receding(s: Studio, d: Design, seconds: float) -> Clip:
    """A short roll that is tilted away from the camera, on black."""
    flat, (w, h) = roll(s, d, seconds, "centred"), (s.width, s.height)
    corners = np.float32([(0, 0), (w, 0), (w, h), (0, h)])
    tilted = np.float32([(0.3 * w, 0), (0.7 * w, 0), (1.3 * w, h), (-0.3 * w, h)])
    warps = [cv2.getPerspectiveTransform(corners / n, tilted / n) for n in (1, 2, 2)]

    def picture(t: float) -> Frame:
        return [
            cv2.warpPerspective(plane, warp, plane.shape[::-1], borderValue=int(plane[0, 0]))
            for plane, warp in zip(flat.picture(t), warps, strict=True)
        ]

    return replace(flat, picture=picture)


def one_card(s: Studio, d: Design, seconds: float, layout: str) -> Clip:
    return Clip("end_credits", seconds, in_turn(d.ground, [_card(s, d, layout)], seconds, 0.3))


def nickname_cards(s: Studio, d: Design, count: int) -> Clip:
    """A game's cards: roles that no film has, over names that are no one's real name."""
    roles = ["Chart maker", "Sprites", "Level ideas", "Beta testing", "Extra code", "Moral support"]
    pages = []
    for role in s.rng.sample(roles, count):
        page, nickname = s.page(), s.words.coined() + s.rng.choice(["", "98", "_x", "Plays"])
        d.role.write(page, s.width / 2, s.height * 0.45, d.case(role))
        replace(d.name, size=d.name.size + 12).write(page, s.width / 2, s.height * 0.55, nickname)
        pages.append(Overlay(page))
    return Clip("end_credits", 4 * count, in_turn(d.ground, pages, 4, 0.4))


def crawl(s: Studio, d: Design, seconds: float) -> Clip:
    """One line that runs leftwards along the bottom."""
    speed = s.rng.uniform(90, 150)
    length = int(seconds * speed) - s.width
    page, x = Image.new("RGBA", (length + 700, 40)), 0.0
    while x < length:
        for pen, text, gap in ((d.role, s.words.role(), 12), (d.name, s.words.name(), 50)):
            pen.write(page, x, 20, d.case(text), "l")
            x += pen.width(d.case(text)) + gap
    strip = Overlay(page)
    return Clip(
        "end_credits",
        (strip.width + s.width) / speed,
        lambda t: strip.over(d.ground(t), dx=s.width - speed * t, dy=s.height * 0.88 - 20),
    )


def squeezed(s: Studio, credits: Clip) -> Clip:
    """After some seconds, a broadcaster shrinks the credits to make room for a promo."""
    promo, ground, since_s = s.footage(), s.flat("#14205a"), s.rng.uniform(2, 6)
    pen = Pen(s.english.font(), 20, "#ffd840")
    banner = s.card(pen, f"NEXT: Return to {s.words.coined()} / New series, Friday at 9", 0.86)

    def picture(t: float) -> Frame:
        if t < since_s:
            return credits.picture(t)
        frame = inset(banner.over(ground(t)), promo(t), s.width * 47 // 100, s.height // 6, 0.5)
        return inset(frame, credits.picture(t), 8, s.height // 5, 0.44)

    return replace(credits, picture=picture)


def dubbing(s: Studio) -> Clip:
    """The plain pages that a streaming service appends, one for each dubbed language."""
    pages = []
    for language in s.rng.sample(["fr", "es", "de", "ru", "ja", "ko", "el"], 6):
        abroad = replace(s, words=replace(s.words, language=language))
        pen = Pen(abroad.words.font(), 12)
        pages.append(_card(abroad, Design(s.flat(), pen, pen, str), "full"))
    return Clip("end_credits", 5 * len(pages), in_turn(s.flat(), pages, 5))


def studio_logo(s: Studio, ground: Picture | None = None) -> Clip:
    """A logo after the credits: it may be skipped or not, but it is no scene."""
    page, x, y = s.page(), s.width / 2, s.height * 0.4
    colour = s.rng.choice(["#f0c040", "#e04030", "#50b0f0", "white"])
    draw = ImageDraw.Draw(page)
    draw.circle((x, y), 54, outline=colour, width=5)
    draw.regular_polygon((x, y, 42), s.rng.randint(3, 6), s.rng.randint(0, 90), colour)
    firm = f"{s.words.coined()} {s.rng.choice(['Pictures', 'Television', 'Studios', 'Media'])}"
    Pen(s.english.font(), 26).write(page, x, y + 84, firm.upper())
    ground = ground or s.rng.choice([s.flat(), s.textured((10, 30, 110), (190, 200, 240), 30)])
    logo, seconds = Overlay(page), s.rng.uniform(3, 7)
    return Clip("either", seconds, lambda t: logo.over(ground(t), ramp(t, seconds, 0.6)))
