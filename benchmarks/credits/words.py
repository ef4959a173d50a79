"""Names, roles and speech in several languages, and the installed fonts that can set them."""

import subprocess
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

FONT_PACKAGES = (
    "fontconfig libfribidi0 fonts-noto-core fonts-nanum fonts-urw-base35 fonts-open-sans "
    "fonts-roboto-unhinted fonts-comic-neue fonts-dancingscript fonts-ipafont-gothic "
    "fonts-wqy-zenhei fonts-dejavu-core"
)

_LANGUAGES = tomllib.loads(Path(__file__).with_name("languages.toml").read_text("utf-8"))
_SYLLABLES = [c + v for c in "bdfghklmnprstvz" for v in ("a", "e", "i", "o", "u", "an", "el", "or")]
_STYLES = {"Regular", "Book", "Roman", "Bold", "Demi", "Light", "Medium", "Italic"}


class NoFontError(Exception):
    pass


@dataclass(frozen=True)
class Words:
    rng: Random
    language: str = "en"

    def name(self) -> str:
        if self.language == "en" and self.rng.random() < 0.3:
            return f"{self.coined()} {self.coined()}"
        pattern: str = _LANGUAGES[self.language]["name"]
        return pattern.format(given=self._one("given"), family=self._one("family"))

    def coined(self) -> str:
        """A word that could be a place, a firm or a name."""
        return "".join(self.rng.choices(_SYLLABLES, k=self.rng.randint(2, 3))).title()

    def role(self) -> str:
        return self._one("roles")

    def speech(self) -> str:
        return self._one("speech")

    def font(self, *families: str) -> str:
        """The path of a font in one of these families, or in one of the language's own."""
        families = families or tuple(_LANGUAGES[self.language]["fonts"].split("|"))
        installed = [files for family in families if (files := _files(family, self.language))]
        if not installed:
            raise NoFontError(f"no font of {', '.join(families)}: apt-get install {FONT_PACKAGES}")
        return self.rng.choice(self.rng.choice(installed))

    def _one(self, key: str) -> str:
        options: list[str] = _LANGUAGES[self.language][key].split("|")
        return self.rng.choice(options)


@cache
def _files(family: str, language: str) -> list[str]:
    command = ["fc-list", "--format", "%{style[0]}\t%{file}\n", f"{family}:lang={language}"]
    try:
        listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except FileNotFoundError:
        raise NoFontError(f"fc-list is missing: apt-get install {FONT_PACKAGES}") from None
    fonts = (line.split("\t") for line in listing.splitlines())
    return sorted(
        {file for style, file in fonts if style in _STYLES and file.endswith(("tf", "ttc"))}
    )
