"""Keeps a job's `JobTag` and `Filters` in its tags, from Start until Get."""

from collections.abc import Mapping
from itertools import count, takewhile
from typing import TypeVar

from pydantic import ValidationError

from tailslate_services.api.problems import invalid
from tailslate_services.api.rekognition.shapes import Shape

JOB_TAG, _FILTERS = "rekognition.JobTag", "rekognition.Filters"

_MAX_CHARACTERS = 256  # Of a tag's value. The rest goes in `KEY.2`, `KEY.3` and so on.

_Filters = TypeVar("_Filters", bound=Shape)


def as_tags(key: str, text: str) -> dict[str, str]:
    pieces = (text[at : at + _MAX_CHARACTERS] for at in range(0, len(text), _MAX_CHARACTERS))
    return {_key(key, number): piece for number, piece in enumerate(pieces, 1)}


def text_of(key: str, tags: Mapping[str, str]) -> str:
    keys = (_key(key, number) for number in count(1))
    return "".join(tags[each] for each in takewhile(tags.__contains__, keys))


def filter_tags(filters: Shape) -> dict[str, str]:
    text = filters.model_dump_json(by_alias=True, exclude_defaults=True)
    return {} if text == "{}" else as_tags(_FILTERS, text)


def filters_of(kind: type[_Filters], tags: Mapping[str, str]) -> _Filters:
    try:
        return kind.model_validate_json(text_of(_FILTERS, tags) or "{}")
    except ValidationError as error:
        raise invalid(error, f"the job's tag {_FILTERS}") from None


def _key(key: str, number: int) -> str:
    return key if number == 1 else f"{key}.{number}"
