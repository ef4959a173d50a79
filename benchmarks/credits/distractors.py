"""Lettering that is part of the story. Each function gives a picture that can last `seconds`."""

from collections.abc import Callable
from dataclasses import replace

from PIL import Image, ImageDraw

from benchmarks.credits.frames import Frame, Overlay, Picture, in_turn, ramp
from benchmarks.credits.studio import Pen, Studio

Distractor = Callable[[Studio, float], Picture]

_SANS = ("Open Sans", "Roboto", "Nimbus Sans", "DejaVu Sans")
_SERIF = ("C059", "P052", "Nimbus Roman", "DejaVu Serif")

_FATES = (
    "{name} served eleven years and was released in {year}.",
    "The mine at {place} closed in {year}. Nobody was ever charged.",
    "{name} still lives in {place}, where she teaches music.",
    "More than 4,000 families are waiting for an answer to this day.",
    "In {year}, {name} and {other} met again for the last time.",
)
_SLOGANS = (
    "THIS WINTER",
    "ONE CITY",
    "NO WAY BACK",
    "FROM THE MAKERS OF / {place}",
    "TRUST NO ONE",
)
_LYRICS = (
    "Carry me over the water",
    "Leave all the lanterns alight",
    "Morning is only a rumour",
    "Dance with me into the night",
    "Oh oh, down by the harbour",
    "Nobody calls out my name",
)


def _fill(s: Studio, text: str) -> str:
    words, year = s.english, s.rng.randint(1950, 2020)
    return text.format(name=words.name(), other=words.name(), place=words.coined(), year=year)


def _cards(s: Studio, pen: Pen, texts: list[str], ground: Picture, seconds: float) -> Picture:
    pages = [s.card(pen, _fill(s, text)) for text in texts]
    return in_turn(ground, pages, seconds / len(pages), s.rng.choice([0, 0.4]))


def _between_shots(
    s: Studio, cards: Picture, shots: Picture, card_s: float, end_s: float
) -> Picture:
    """Cards and shots by turns, so that a card is what is up at `end_s`."""
    return lambda t: (
        shots(t) if (end_s - t) // card_s % 2 else cards((t - end_s) % (60 * card_s) / 2)
    )


def chapter_cards(s: Studio, seconds: float) -> Picture:
    texts = ["Chapter Seven / The Road to {place}", "{place}, {year}", "PART III / {name}"]
    pen = Pen(s.english.font(), s.rng.randint(20, 34))
    pages = [s.card(pen, _fill(s, text)) for text in s.rng.sample(texts, 3)]
    return _between_shots(s, in_turn(s.flat(), pages, 2), s.footage(), 4, seconds)


def slogans(s: Studio, seconds: float) -> Picture:
    pen = Pen(s.english.font(*_SANS, *_SERIF), s.rng.randint(26, 42), "#e8dcc0")
    pages = [s.card(pen, _fill(s, text).upper()) for text in s.rng.sample(_SLOGANS, 5)]
    ground = s.rng.choice([s.flat(), s.textured((0, 0, 0), (90, 40, 10), 30)])
    return _between_shots(s, in_turn(ground, pages, 1, 0.15), s.footage(), 2, seconds)


def typography(s: Studio, seconds: float) -> Picture:
    font, shots = s.english.font(*_SANS), []
    for line in s.rng.sample(_LYRICS, 6):
        words = []
        for i, word in enumerate(line.upper().split()):
            page = s.page()
            pen = Pen(font, s.rng.randint(24, 46), s.rng.choice(["white", "#ffe040"]))
            pen.write(page, s.width * s.rng.uniform(0.35, 0.65), s.height * (i + 1) / 7, word)
            words.append(Overlay(page))
        shots.append((s.flat(s.rng.choice(["black", "#d02858", "#1848a0"])), words))

    def picture(t: float) -> Frame:
        ground, words = shots[int(t // 3) % len(shots)]
        frame = ground(t)
        for i, word in enumerate(words):
            age = t % 3 - 0.3 * i
            frame = word.over(frame, age >= 0, dx=(-1) ** i * max(0, 0.25 - age) * 900)
        return frame

    return picture


def intertitles(s: Studio, seconds: float) -> Picture:
    border, footage, black = s.page(), s.footage(), s.flat()(0)
    for margin in (18, 24):
        box = (margin, margin, s.width - margin, s.height - margin)
        ImageDraw.Draw(border).rounded_rectangle(box, 14, outline="#d8d8d8", width=2)
    framed, pen = Overlay(border).over(black), Pen(s.words.font(), 24, "#e0e0e0")
    cards = in_turn(lambda t: framed, [s.card(pen, s.words.speech()) for _ in range(6)], 2)
    return _between_shots(s, cards, lambda t: [footage(t)[0], *black[1:]], 4, seconds)


def epilogue(s: Studio, seconds: float) -> Picture:
    pen = Pen(s.english.font(), s.rng.randint(15, 22))
    ground = s.rng.choice([s.flat(), s.flat(), s.footage(0.4)])
    return _cards(s, pen, s.rng.sample(_FATES, min(5, max(1, int(seconds / 5)))), ground, seconds)


def last_words(s: Studio, seconds: float) -> Picture:
    """An epilogue in the title's own language, often in capitals."""
    pen, case = Pen(s.words.font(), s.rng.randint(18, 26)), s.rng.choice([str.upper, str])
    texts = [case(f"{s.words.speech()} {s.words.speech()}") for _ in range(int(seconds / 4))]
    return _cards(s, pen, texts, s.flat(), seconds)


def dedication(s: Studio, seconds: float) -> Picture:
    texts = ["In loving memory of / {name} / {year} - 2023", "For my mother, who never saw the sea"]
    pen = Pen(s.english.font(*_SERIF), s.rng.randint(16, 24))
    return _cards(s, pen, [s.rng.choice(texts)], s.flat(), seconds)


def slides(s: Studio, seconds: float) -> Picture:
    font, pages = s.english.font(*_SANS), []
    paper, ink = s.rng.choice([("white", "#202020"), ("white", "#202020"), ("#101828", "white")])
    for heading, *points in (
        ("Results", "Error falls by 31% on the {place} set", "No gain beyond 12 layers",
         "Runs in 4 ms"),
        ("Our team", "{name}, project lead", "{name}, PhD student", "{name}, engineer"),
        ("Acknowledgements", "{name}, {other}", "{name} (University of {place})", "{name}",
         "Funded by the {place} Foundation, grant {year}-114"),
    ):  # fmt: skip
        page = s.page(paper)
        ImageDraw.Draw(page).rectangle((0, 0, s.width, 52), "#24508c")
        Pen(font, 24).write(page, 26, 27, heading, "l")
        for i, point in enumerate(points):
            Pen(font, 16, ink).write(page, 36, 88 + 36 * i, f"•  {_fill(s, point)}", "l")
        Pen(font, 10, "grey").write(page, s.width - 16, s.height - 14, f"{len(pages) + 17}", "r")
        pages.append(Overlay(page))
    return in_turn(s.flat(), pages, seconds / len(pages))


def terminal(s: Studio, seconds: float) -> Picture:
    font = s.english.font("DejaVu Sans Mono", "Nimbus Mono PS")
    pen = Pen(font, 12, s.rng.choice(["#d0d0d0", "#50e070"]))
    lines = []
    while len(lines) < 30 + 3 * seconds:
        folder, size = s.words.coined().lower(), s.rng.randint(100, 99999)
        lines += s.rng.choice([
            [f"$ ls -l {folder}", f"-rw-r--r-- 1 root root {size} Mar 3 10:14 {folder}.log"],
            ["$ git log -1", f"commit {s.rng.getrandbits(96):x}",
             f"Author: {s.english.name()}", ""],
            ["$ make", f"cc -O2 -c src/{folder}.c -o build/{folder}.o", f"wrote {size} bytes"],
        ])  # fmt: skip
    page = Image.new("RGBA", (s.width, 16 * len(lines) + 16))
    for i, line in enumerate(lines):
        pen.write(page, 8, 12 + 16 * i, line, "l")
    text, ground = Overlay(page), s.flat(s.rng.choice(["black", "#2c0a24"]))
    return lambda t: text.over(ground(t), dy=-48 * int(t))


def lower_thirds(s: Studio, seconds: float) -> Picture:
    font, pages = s.english.font(*_SANS), []
    for job in s.rng.sample(["Film director", "Producer", "Editor", "Composer", "Historian"], 5):
        page = s.page()
        Pen(font, 20, outline=1).write(page, 44, s.height - 66, s.english.name(), "l")
        Pen(font, 14, "#ffe090", 1).write(page, 44, s.height - 43, job, "l")
        pages += [Overlay(page), Overlay(page), Overlay(s.page())]
    return in_turn(s.footage(), pages, 2.5)


def league_table(s: Studio, seconds: float) -> Picture:
    pen, pages = Pen(s.english.font(*_SANS), 15), []
    for heading, entrant in (("LEAGUE TABLE", "{place} United"), ("FINAL STANDINGS", "{name}")):
        page = s.page()
        ImageDraw.Draw(page).rectangle((60, 14, s.width - 60, s.height - 14), "#081838e0")
        replace(pen, size=20, colour="#ffd040").write(page, s.width / 2, 34, heading)
        for rank, y in enumerate(range(66, s.height - 26, 24), 1):
            pen.write(page, 100, y, str(rank), "r")
            pen.write(page, 118, y, _fill(s, entrant), "l")
            pen.write(page, s.width - 80, y, f"38    {90 - 5 * rank + s.rng.randint(0, 4)}", "r")
        pages.append(Overlay(page))
    return in_turn(s.footage(), pages, seconds / 2)


def _held_up(s: Studio, sheet: Image.Image) -> Picture:
    """A thing in the scene: askew, and seen by a camera that drifts."""
    thing = Overlay(sheet.rotate(s.rng.uniform(-7, 7), Image.Resampling.BICUBIC))
    ground = s.footage(0.7)
    return lambda t: thing.over(ground(t), dx=abs(t * 3 % 40 - 20), dy=-abs(t * 2 % 24 - 12))


def letter(s: Studio, seconds: float) -> Picture:
    page, pen = s.page(), Pen(s.english.font("Dancing Script", *_SERIF), 17, "#202850")
    left = s.width / 2 - 170
    ImageDraw.Draw(page).rectangle((left, 14, left + 340, s.height), "#e8dfc4")
    text = (
        "Dear {name}, / By the time you read this I shall be on the boat to {place}. Do not "
        "look for me. The house is yours, and so is the dog. / Ever your friend, / {other}"
    )
    for i, line in enumerate(pen.wrap(_fill(s, text), 290)):
        pen.write(page, left + 24, 52 + 27 * i, line, "l")
    return _held_up(s, page)


def newspaper(s: Studio, seconds: float) -> Picture:
    page, pen = s.page(), Pen(s.english.font(*_SERIF), 9, "#181818")
    middle = s.width / 2
    ImageDraw.Draw(page).rectangle((middle - 215, 10, middle + 215, s.height), "#d8d4c8")
    replace(pen, size=28).write(page, middle, 38, _fill(s, "The {place} Herald"))
    replace(pen, size=20).write(page, middle, 76, _fill(s, "{name} walks free").upper())
    for column in range(3):
        text = " ".join(_fill(s, fate) for fate in s.rng.choices(_FATES, k=12))
        for i, line in enumerate(pen.wrap(text, 126)):
            pen.write(page, middle - 202 + 138 * column, 104 + 11 * i, line, "l")
    return _held_up(s, page)


def sign(s: Studio, seconds: float) -> Picture:
    page, pen = s.page(), Pen(s.english.font(*_SERIF, *_SANS), 18, "#f0e4b0")
    middle = s.width / 2
    box = (middle - 160, 40, middle + 160, 230)
    ImageDraw.Draw(page).rectangle(box, "#1c4030", "#c0a860", 4)
    lines = s.rng.choice([
        ["{place} CHAMBERS", "Dr. {name}", "{name}, Solicitor", "Please ring and wait"],
        ["WELCOME TO", "{place}", "Founded {year}", "Please drive slowly"],
    ])  # fmt: skip
    for i, line in enumerate(lines):
        pen.write(page, middle, 76 + 40 * i, _fill(s, line))
    return _held_up(s, page)


def karaoke(s: Studio, seconds: float) -> Picture:
    pen, y = Pen(s.english.font(*_SANS), 24, outline=2), s.rng.choice([0.5, 0.76])
    ground = s.rng.choice([s.footage(), s.textured((0, 0, 40), (60, 20, 140), 25)])
    pages = []
    for first, second in zip(_LYRICS[::2], _LYRICS[1::2], strict=True):
        for sung in range(8):
            page, x = s.page(), (s.width - pen.width(first)) / 2
            pen.write(page, x, y * s.height, first, "l")
            lit = first[: len(first) * (sung + 1) // 8]
            replace(pen, colour="#40d0ff").write(page, x, y * s.height, lit, "l")
            pen.write(page, s.width / 2, y * s.height + 34, second)
            pages.append(Overlay(page))
    return in_turn(ground, pages, 0.5)


def subtitled(s: Studio, ground: Picture) -> Picture:
    pen = Pen(s.words.font(), s.rng.randint(15, 20), s.rng.choice(["white", "#f8f060"]), 1)
    lines = [s.card(pen, s.words.speech(), 0.88) for _ in range(7)]
    return lambda t: lines[int(t // 3) % len(lines)].over(ground(t), ramp(t % 3, 2.6, 0))


def subtitles(s: Studio, seconds: float) -> Picture:
    return subtitled(s, s.footage(s.rng.choice([1, 0.3])))


def channel_logo(s: Studio) -> Overlay:
    page, font = s.page(), s.english.font(*_SANS)
    ImageDraw.Draw(page).circle((s.width - 32, 28), 12, "#e03030c0")
    Pen(font, 16, "#ffffffc8").write(page, s.width - 50, 28, f"{s.words.coined().upper()} HD", "r")
    return Overlay(page)
