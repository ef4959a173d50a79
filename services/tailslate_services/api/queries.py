"""Embeds queries in the API's own process, so that a search needs neither Triton nor a worker."""

import threading
import time
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tailslate.embeddings.frames import prompt
from tailslate.pipelines.labels.calibration import near_rivals
from tailslate_models import ModelError
from tailslate_models.library import ModelLibrary

if TYPE_CHECKING:
    from tailslate_models.siglip import TextEncoder

# At 3 kB each. People repeat a query as they change its filters.
_CACHED_QUERIES = 1000
# A blurred or dark frame is near every text. Taking this share of its rivals off the query leaves
# what is particular to it. docs/search.md has the effect.
_RIVAL_SHARE = 0.75
# Finding that the hub is out of reach can take a minute, so the next queries do not ask it again.
_FAILURE_MEMORY_S = 30


class QueryEncoder:
    """The first query loads the text encoder, and may download it."""

    def __init__(self, library: ModelLibrary) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._failure, self._failed_until = "", 0.0
        self.embed = lru_cache(_CACHED_QUERIES)(self._embed)

    def _embed(self, query: str) -> NDArray[np.float32]:
        with self._lock:
            if time.monotonic() < self._failed_until:
                raise ModelError(self._failure)
            try:
                text = self._encoder.embed(prompt(query), truncate=True)
            except ModelError as error:
                self._failure, self._failed_until = str(error), time.monotonic() + _FAILURE_MEMORY_S
                raise
        rival = near_rivals(text[None].astype(np.float64))[0]
        return np.asarray(text - _RIVAL_SHARE * rival, np.float32)

    @cached_property
    def _encoder(self) -> "TextEncoder":
        from tailslate_models.siglip import TextEncoder

        return TextEncoder(self._library.cache_dir, self._library.models_dir)
