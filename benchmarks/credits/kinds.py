"""The kinds of title: what follows what in each."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from benchmarks.credits import distractors as lettering
from benchmarks.credits.distractors import Distractor
from benchmarks.credits.frames import Clip, Picture, dimmed
from benchmarks.credits.studio import Studio
from benchmarks.credits.styles import (
    cards,
    crawl,
    design,
    dubbing,
    nickname_cards,
    one_card,
    receding,
    roll,
    squeezed,
    studio_logo,
)

Script = Callable[[Studio], list[Clip]]


@dataclass(frozen=True)
class Kind:
    name: str
    script: Script
    languages: tuple[str, ...] = ("en",) * 7 + ("fr", "es", "de")
    rates: tuple[str, ...] = ("24000/1001", "24", "24", "25", "25", "30000/1001", "15")
    early_chapter_s: float = 0
    """If set, the file has a chapter named "Credits" that starts this much before they do."""
    portrait: bool = False


def _black(s: Studio, longest_s: float = 2) -> Clip:
    return Clip("black", s.rng.uniform(0.3, longest_s), s.flat())


def _story(s: Studio, shortest_s: float = 40, longest_s: float = 60) -> Clip:
    return Clip("story", s.rng.uniform(shortest_s, longest_s), s.footage())


def _ending(s: Studio, clip: Clip) -> list[Clip]:
    """The clip, ended by a cut, a cut to black, or a fade whose darker half may go either way."""
    ending, half_s = s.rng.choice(["cut", "black", "fade"]), s.rng.uniform(0.4, 1.2)
    if ending != "fade":
        return [clip] if ending == "cut" else [clip, _black(s)]
    lit_s = clip.seconds - half_s

    def fading(since_s: float) -> Picture:
        return lambda t: dimmed(clip.picture(since_s + t), 0.5 + (lit_s - since_s - t) / half_s / 2)

    return [Clip(clip.type, lit_s, fading(0)), Clip("either", half_s, fading(lit_s)), _black(s)]


def _length(s: Studio) -> float:
    return s.rng.uniform(20, 36)


def _any_credits(s: Studio) -> Clip:
    style = s.rng.choice([roll, roll, cards])
    return style(s, design(s, s.rng.choice(["black"] * 4 + ["colour", "smoke"])), _length(s))


def _plain(
    style: Callable[..., Clip], ground: str, *layout: str, case: Callable[[str], str] | None = None
) -> Script:
    def script(s: Studio) -> list[Clip]:
        story, d = _story(s), design(s, ground, case)
        before = [story] if ground == "picture" else _ending(s, story)
        if ground == "picture" and s.rng.random() < 0.7:  # No cut gives the start away.
            d = replace(d, ground=lambda t: story.picture(story.seconds + t))
        return [*before, style(s, d, _length(s), *layout), _black(s)]

    return script


def _scene(s: Studio, seconds: float, picture: Picture) -> list[Clip]:
    return [_black(s, 1), Clip("extra_scene", seconds, picture), _black(s, 1)]


def _cast_then_roll(s: Studio) -> list[Clip]:
    d = design(s)
    return [*_ending(s, _story(s)), cards(s, d, 14, "names"), roll(s, d, 20)]


def _mid_scene(s: Studio) -> list[Clip]:
    first = cards(s, design(s, "smoke"), 14)
    scene = _scene(s, s.rng.uniform(8, 20), s.footage())
    return [*_ending(s, _story(s)), first, *scene, roll(s, design(s), 22)]


def _post_scene(
    shortest_s: float, longest_s: float, picture: Callable[[Studio], Picture]
) -> Script:
    def script(s: Studio) -> list[Clip]:
        scene = _scene(s, s.rng.uniform(shortest_s, longest_s), picture(s))
        return [*_ending(s, _story(s)), _any_credits(s), *scene]

    return script


def _two_scenes(s: Studio) -> list[Clip]:
    d = design(s)
    mid = _scene(s, s.rng.uniform(5, 12), lettering.subtitled(s, s.footage()))
    post = _scene(s, s.rng.uniform(4, 10), s.footage(0.5))
    return [_story(s), cards(s, d, 12), *mid, roll(s, d, 22), studio_logo(s), *post]


def _promo(s: Studio) -> list[Clip]:
    return [_story(s), squeezed(s, cards(s, design(s), _length(s), "full"))]


def _dubbed(s: Studio) -> list[Clip]:
    credits = roll(s, design(s), 600, "gutter")
    return [*_ending(s, _story(s, 400, 440)), credits, _black(s, 4), dubbing(s)]


def _logos(s: Studio) -> list[Clip]:
    logos = [studio_logo(s) for _ in range(s.rng.randint(2, 3))]
    return [*_ending(s, _story(s)), _any_credits(s), _black(s), *logos]


def _opening(s: Studio) -> list[Clip]:
    opening = replace(cards(s, design(s), 12), type="opening_credits")
    return [opening, *_ending(s, _story(s, 50, 70)), _any_credits(s)]


def _broadcast(s: Studio) -> list[Clip]:
    logo = lettering.channel_logo(s)

    def branded(clip: Clip) -> Clip:
        return replace(clip, picture=lambda t: logo.over(clip.picture(t)))

    scene = Clip("extra_scene", s.rng.uniform(6, 12), s.footage())
    return [branded(clip) for clip in (*_ending(s, _story(s)), _any_credits(s), scene)]


def _lettered(s: Studio, distractor: Distractor, shortest_s: float, longest_s: float) -> Clip:
    seconds = s.rng.uniform(shortest_s, longest_s)
    return Clip("story", seconds, distractor(s, seconds))


def _before_credits(distractor: Distractor, shortest_s: float = 10, longest_s: float = 20) -> Kind:
    def script(s: Studio) -> list[Clip]:
        last = _lettered(s, distractor, shortest_s, longest_s)
        pause = [_black(s)] if s.rng.random() < 0.5 else []
        return [_story(s, 30, 45), last, *pause, _any_credits(s)]

    return Kind(f"{distractor.__name__}_then_credits", script)


def _no_credits(name: str, *distractors: Distractor) -> Kind:
    def script(s: Studio) -> list[Clip]:
        share = 1 / len(distractors)
        return [
            clip
            for distractor in s.rng.sample(distractors, len(distractors))
            for clip in (
                _story(s, 28 * share, 36 * share),
                _lettered(s, distractor, 32 * share, 40 * share),
            )
        ]

    return Kind(f"no_credits_{name}", script)


def _ends_with(credits: Callable[[Studio], Clip]) -> Script:
    return lambda s: [*_ending(s, _story(s)), credits(s)]


def _two_cards(s: Studio) -> Clip:
    d = design(s)
    pair = [one_card(s, d, 4, "centred").picture for _ in range(2)]
    return Clip("end_credits", 8, lambda t: pair[int(t // 4)](t % 4))


def _last_picture(s: Studio) -> list[Clip]:
    return [_story(s), one_card(s, design(s, "picture"), s.rng.uniform(7, 10), "centred")]


def _titled_roll(s: Studio) -> Clip:
    return roll(s, design(s, "wall"), 36, title=f"{s.words.coined()} {s.words.coined()}".upper())


def _logos_then_nicknames(s: Studio) -> list[Clip]:
    logos = [replace(studio_logo(s, s.flat()), type="end_credits") for _ in range(3)]
    return [_black(s), *logos, nickname_cards(s, design(s, "wall"), 5), _black(s)]


def _lasting_backdrop(s: Studio) -> list[Clip]:
    d = design(s, "smoke")
    credits = cards(s, d, 14)
    backdrop = Clip("either", s.rng.uniform(3, 6), lambda t: d.ground(credits.seconds + t))
    return [*_ending(s, _story(s)), credits, backdrop, _black(s)]


_UNREAD = ("ru", "ko", "el", "ar", "hi")
"""Languages whose scripts the recogniser does not know."""

# New kinds go at the end, so that a seed keeps its title.
KINDS = (
    Kind("chinese", _plain(roll, "black", "gutter"), ("zh-cn",)),
    _before_credits(lettering.chapter_cards),
    Kind("french_or_spanish_over_picture", _plain(roll, "picture"), ("fr", "es")),
    _no_credits("sport", lettering.league_table, lettering.sign, lettering.subtitles),
    _before_credits(lettering.subtitles),
    Kind("cards_on_paper", _plain(cards, "paper")),
    _before_credits(lettering.sign, 5, 10),
    # At a low rate, since this one title is as long as a dozen others.
    Kind("ten_minutes_then_dubbing", _dubbed, rates=("12",)),
    Kind("roll_centred", _plain(roll, "black", "centred")),
    _before_credits(lettering.epilogue),
    Kind("cards_in_corners_over_picture", _plain(cards, "picture", "corner")),
    _no_credits("trailer", lettering.slogans, lettering.chapter_cards),
    Kind("mid_scene", _mid_scene),
    Kind("korean", _plain(roll, "black", "gutter"), ("ko",)),
    _before_credits(lettering.lower_thirds),
    Kind("squeezed_beside_promo", _promo),
    Kind("roll_dot_leaders_capitals", _plain(roll, "colour", "leaders", case=str.upper)),
    _before_credits(lettering.slides),
    Kind("post_scene_short", _post_scene(3, 5, Studio.footage)),
    _no_credits("lecture", lettering.slides, lettering.terminal),
    Kind("cyrillic", _plain(roll, "smoke"), ("ru",)),
    _before_credits(lettering.dedication, 4, 7),
    Kind("studio_logos", _logos),
    Kind("cast_names_then_roll", _cast_then_roll),
    _before_credits(lettering.intertitles),
    Kind("early_chapter", _plain(roll, "black"), early_chapter_s=18),
    Kind("arabic", _plain(cards, "black"), ("ar",)),
    _no_credits("music_video", lettering.typography, lettering.karaoke),
    Kind("post_scene_dark", _post_scene(8, 20, lambda s: s.footage(0.28))),
    _before_credits(lettering.league_table),
    Kind("crawl_over_picture", _plain(crawl, "picture")),
    Kind("channel_logo", _broadcast),
    _before_credits(lettering.letter),
    Kind("chinese_or_japanese_over_picture", _plain(roll, "picture", "centred"), ("zh-cn", "ja")),
    Kind("roll_dense", _plain(roll, "black", "dense")),
    _no_credits("documentary", lettering.lower_thirds, lettering.newspaper, lettering.epilogue),
    _before_credits(lettering.typography),
    Kind("two_scenes", _two_scenes, ("en", "fr", "es", "zh-cn")),
    Kind("greek", _plain(cards, "colour", "full"), ("el",)),
    _before_credits(lettering.terminal),
    Kind("roll_left_lower_case_on_paper", _plain(roll, "paper", "left", case=str.lower)),
    _before_credits(lettering.slogans),
    Kind("post_scene_long", _post_scene(40, 60, lambda s: lettering.subtitled(s, s.footage()))),
    _no_credits("silent_film", lettering.intertitles, lettering.letter),
    Kind("hindi", _plain(roll, "black", "centred"), ("hi",)),
    _before_credits(lettering.karaoke),
    Kind("opening_credits", _opening),
    _before_credits(lettering.newspaper, 6, 12),
    Kind("one_name_each_cyrillic", _plain(cards, "black", "name"), ("ru",)),
    Kind("one_name_each_korean", _plain(cards, "black", "name"), ("ko",)),
    Kind("roll_on_white", _plain(roll, "white")),
    Kind("standing_page", _ends_with(lambda s: one_card(s, design(s), 7, "full"))),
    Kind("two_cards", _ends_with(_two_cards)),
    Kind("portrait", _plain(roll, "black", "centred"), portrait=True),
    Kind("card_over_last_picture", _last_picture),
    Kind("title_opens_the_roll", _ends_with(_titled_roll)),
    Kind("logos_then_nicknames", _logos_then_nicknames),
    Kind("roll_in_perspective", _ends_with(lambda s: receding(s, design(s), 10))),
    Kind("backdrop_outlasts_the_cards", _lasting_backdrop),
    replace(_before_credits(lettering.last_words), languages=("es", "fr", "de")),
    replace(_before_credits(lettering.last_words), name="unread_epilogue", languages=_UNREAD),
    replace(_no_credits("unread", lettering.last_words, lettering.intertitles), languages=_UNREAD),
)
