"""Embeddings of text, to compare with those that `visual_recognition` gives for frames."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import numpy.typing as npt
from filelock import FileLock

from tailslate_models.builtin.cache import default_cache_dir, fetch_entry
from tailslate_models.builtin.catalog import SIGLIP_VISION, CatalogEntry
from tailslate_models.builtin.siglip_graphs import TEXT_TOKENS, WIDTH, text_tower
from tailslate_models.checking import runtime
from tailslate_models.download import hub
from tailslate_models.download.files import download
from tailslate_models.errors import ModelError
from tailslate_models.model import TensorSpec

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
)


def embed_texts(texts: Sequence[str], *, cache_dir: Path | None = None) -> npt.NDArray[np.float32]:
    """Unit vectors [len(texts), 768] in the space of `visual_recognition`'s embeddings.

    Needs the `tokenizers` package. The first call downloads 377 MB, and each new token 3 kB.
    """
    if isinstance(texts, str):
        raise TypeError("texts must be a sequence of strings, not one string")
    if not texts:
        return np.empty((0, WIDTH), np.float32)
    cache_dir = cache_dir or default_cache_dir()
    folder = cache_dir / "models" / f"siglip_tokens-{_TOKENIZER.revision}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        sequences = _tokenize(texts, folder)
        rows = _token_embeddings({token for tokens in sequences for token in tokens}, folder)
    run = runtime.load(fetch_entry(_TEXT_TOWER, cache_dir).path)
    inputs = (np.array([[rows[token] for token in tokens]]) for tokens in sequences)
    return np.concatenate([run({"tokens": tokens})["embedding"] for tokens in inputs])


def _tokenize(texts: Sequence[str], folder: Path) -> list[list[int]]:
    try:
        from tokenizers import CompiledTokenizer, Tokenizer
    except ImportError as error:
        raise ModelError("embedding text needs a tokenizer: pip install 'tokenizers>=1'") from error

    path = folder / _TOKENIZER.filename
    download(_TOKENIZER, path)
    tokenizer: CompiledTokenizer = Tokenizer.from_file(path).compile()
    sequences = []
    for text in texts:
        # The model was trained on lower case, padded to the full length.
        tokens = tokenizer.encode(text.lower(), padding=None, truncation=None).ids
        if len(tokens) > TEXT_TOKENS:
            raise ModelError(f"{text!r} has {len(tokens)} tokens; the limit is {TEXT_TOKENS}")
        sequences.append(tokens + [_PAD_TOKEN] * (TEXT_TOKENS - len(tokens)))
    return sequences


def _token_embeddings(tokens: set[int], folder: Path) -> dict[int, npt.NDArray[np.float32]]:
    rows = {}
    for token in tokens:
        path = folder / f"{token}.f32"
        if not path.exists() or path.stat().st_size != _TOKEN_ROW_BYTES:
            start = _TOKEN_TABLE_START + token * _TOKEN_ROW_BYTES
            path.write_bytes(b"".join(hub.read(_TEXT_WEIGHTS, [(start, start + _TOKEN_ROW_BYTES)])))
        rows[token] = np.fromfile(path, "<f4")
    return rows
