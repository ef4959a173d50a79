"""Embeddings of text, to compare with those that `visual_recognition` gives for frames."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt
from filelock import FileLock

from tailslate_models.builtin.cache import default_cache_dir, fetch_entry
from tailslate_models.builtin.catalog import SIGLIP_VISION, CatalogEntry
from tailslate_models.builtin.siglip_graphs import TEXT_TOKENS, WIDTH, text_tower
from tailslate_models.checking import runtime
from tailslate_models.checking.samples import Array, Tensors
from tailslate_models.download import hub
from tailslate_models.download.files import copy, download
from tailslate_models.errors import ModelError
from tailslate_models.model import TensorSpec

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

_PAD_TOKEN = 0

# The table of token embeddings is half of the file. A prompt needs only a few of its rows, so the
# table is left out of the download, and each row is fetched when it is first needed.
_TOKEN_TABLE_START, _TOKEN_TABLE_END = 245_640, 786_677_640
_TOKEN_ROW_BYTES = 4 * WIDTH
_TEXT_WEIGHTS = replace(
    SIGLIP_VISION,
    ranges=((0, _TOKEN_TABLE_START), (_TOKEN_TABLE_END, 1_129_264_008)),
    sha256="2864cfcf547abf92d8fd288f3296118c943517b31e8d3df547ea023c6291015e",
)
_TOKENIZER = replace(
    SIGLIP_VISION,
    filename="tokenizer.json",
    ranges=((0, 34_363_039),),
    sha256="cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
)
_TEXT_TOWER = CatalogEntry(
    name="siglip_text",
    version=1,
    description="SigLIP 2 base: the text tower",
    license="Apache-2.0",
    sources=(_TEXT_WEIGHTS,),
    build=lambda weights: text_tower(weights, _TEXT_WEIGHTS.ranges),
    inputs=(TensorSpec("tokens", "float32", (TEXT_TOKENS, WIDTH)),),
    outputs=(TensorSpec("embedding", "float32", (WIDTH,)),),
    max_batch_size=8,
    weights_of="visual_recognition",
)

Vector = npt.NDArray[np.float32]

# Embeddings so far, at 3 kB each. The tower needs 400 MB, so one thread runs it at a time.
_embedded: dict[str, Vector] = {}
_MAX_CACHED = 10_000
_tower_lock = threading.Lock()


def embed_texts(
    texts: Sequence[str], *, cache_dir: Path | None = None, models_dir: Path | None = None
) -> npt.NDArray[np.float32]:
    """Unit vectors [len(texts), 768] in the space of `visual_recognition`'s embeddings.

    The first call downloads 377 MB, and each new token 3 kB. With `models_dir`, all of that is
    read from `models_dir/visual_recognition/` instead.
    """
    if isinstance(texts, str):
        raise TypeError("texts must be a sequence of strings, not one string")
    with _tower_lock:
        if len(_embedded) > _MAX_CACHED:
            _embedded.clear()
        if new := [text for text in dict.fromkeys(texts) if text not in _embedded]:
            vectors = _run_tower(new, cache_dir or default_cache_dir(), models_dir)
            _embedded.update(zip(new, vectors, strict=True))
        return np.array([_embedded[text] for text in texts], np.float32).reshape(-1, WIDTH)


def _run_tower(texts: Sequence[str], cache_dir: Path, models_dir: Path | None) -> list[Vector]:
    encoder = TextEncoder(cache_dir, models_dir)
    return [encoder.embed(text) for text in texts]


class TextEncoder:
    """Keeps the tokenizer and the tower in memory once it has used them. Not thread-safe."""

    def __init__(self, cache_dir: Path, models_dir: Path | None) -> None:
        self._cache_dir, self._models_dir = cache_dir, models_dir
        self._folder = cache_dir / "models" / f"siglip_tokens-{_TOKENIZER.revision}"
        self._local_dir = models_dir and _TEXT_TOWER.folder_in(models_dir)

    def embed(self, text: str, *, truncate: bool = False) -> Vector:
        """A text of too many tokens is refused, or with `truncate`, cut short."""
        try:
            with FileLock(self._folder / "lock"):
                tokens = self._tokenize(text, truncate)
                rows = {t: _token_embedding(t, self._folder, self._local_dir) for t in set(tokens)}
        except OSError as error:
            raise ModelError(f"cannot fetch the text encoder: {error}") from error
        embeddings = self._tower({"tokens": np.array([[rows[token] for token in tokens]])})
        return np.asarray(embeddings["embedding"][0])

    def _tokenize(self, text: str, truncate: bool) -> list[int]:
        # The model was trained on lower case, padded to the full length.
        tokens = self._tokenizer.encode(text.lower(), padding=None, truncation=None).ids
        if len(tokens) <= TEXT_TOKENS:
            return tokens + [_PAD_TOKEN] * (TEXT_TOKENS - len(tokens))
        if truncate:
            return [*tokens[: TEXT_TOKENS - 1], tokens[-1]]  # The last one marks the end.
        raise ModelError(f"{text!r} has {len(tokens)} tokens; the limit is {TEXT_TOKENS}")

    @cached_property
    def _tokenizer(self) -> "CompiledTokenizer":
        from tokenizers import Tokenizer

        path = self._folder / _TOKENIZER.filename
        if self._local_dir:
            copy(_TOKENIZER, self._local_dir / path.name, path, None)
        else:
            download(_TOKENIZER, path)
        return Tokenizer.from_file(path).compile()

    @cached_property
    def _tower(self) -> Callable[[Tensors], dict[str, Array]]:
        return runtime.load(fetch_entry(_TEXT_TOWER, self._cache_dir, self._models_dir).path)


def _token_embedding(token: int, folder: Path, local_dir: Path | None) -> Vector:
    start = _TOKEN_TABLE_START + token * _TOKEN_ROW_BYTES
    if local_dir:
        weights = local_dir / _TEXT_WEIGHTS.filename
        if weights.stat().st_size < _TOKEN_TABLE_END:
            raise ModelError(f"{weights} is cut short; it should be a copy of {_TEXT_WEIGHTS}")
        return np.fromfile(weights, "<f4", WIDTH, offset=start)
    path = folder / f"{token}.f32"
    if not path.exists() or path.stat().st_size != _TOKEN_ROW_BYTES:
        path.write_bytes(b"".join(hub.read(_TEXT_WEIGHTS, [(start, start + _TOKEN_ROW_BYTES)])))
    return np.fromfile(path, "<f4")
