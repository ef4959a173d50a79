"""What a frame looks like to SigLIP, by comparison with a few phrases.

The phrases' embeddings ship beside this file, so that users need no text tower. After changing
a phrase, remake them with `python -m tailslate.pipelines.credits.appearance`.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tailslate import Models, Pixels


class Appearance(NamedTuple):
    """How likely each kind of frame is. They add up to 1."""

    credits: float
    scene: float
    title: float
    screen: float
    logo: float


PHRASES = {
    "credits": (
        "the end credits of a movie",
        "closing credits, a list of names and roles",
        "a movie credit with the name of the director",
        "cast and crew credits over a scene of a movie",
        "the ending credits of an anime",
    ),
    "scene": (
        "a scene from a movie",
        "a scene from an animated film",
        "a scene from a movie with subtitles",
        "a television news broadcast",
        "a photo of a sign",
        "a photo of a street",
    ),
    "title": (
        "the title card of a movie",
        "a slogan in large letters",
        "a quotation on a plain background",
        "an advertisement",
    ),
    "screen": (
        "a presentation slide",
        "a screenshot of a computer program",
        "a screenshot of a web page",
        "a terminal with source code",
        "a page of a printed document",
        "a table of sports results",
    ),
    "logo": ("the logo of a film studio", "a company logo"),
}

_EMBEDDINGS = Path(__file__).with_name("phrases.npy")
_SIZE = (224, 224)
_LOGIT_SCALE = 112  # What SigLIP 2 base learnt to multiply its cosines by.


async def appearances(frames: list[Pixels], models: Models) -> list[Appearance]:
    if not frames:
        return []
    pixels = np.stack([cv2.resize(frame, _SIZE, interpolation=cv2.INTER_AREA) for frame in frames])
    answer = await models.infer("visual_recognition", pixels=pixels)
    logits = _LOGIT_SCALE * answer["embedding"].astype(np.float64) @ _embeddings().T
    # A kind scores as its best phrase, so that having more phrases is no advantage.
    starts = np.cumsum([0, *map(len, PHRASES.values())])[:-1]
    best = np.maximum.reduceat(logits, starts, axis=1)
    odds = np.exp(best - best.max(axis=1, keepdims=True))
    # Rounded, so that the last bits of one back end's arithmetic decide nothing.
    return [Appearance(*row) for row in (odds / odds.sum(axis=1, keepdims=True)).round(2).tolist()]


@cache
def _embeddings() -> NDArray[np.float16]:
    embeddings: NDArray[np.float16] = np.load(_EMBEDDINGS)
    return embeddings


def embed_phrases() -> NDArray[np.float16]:
    from tailslate_models.siglip import embed_texts

    return embed_texts([text for texts in PHRASES.values() for text in texts]).astype(np.float16)


if __name__ == "__main__":
    np.save(_EMBEDDINGS, embed_phrases())
