"""Remakes the embeddings of the built-in vocabulary."""

import numpy as np

from tailslate.pipelines.labels.phrases import SHIPPED, built_in
from tailslate_models.siglip import embed_texts

np.save(SHIPPED, embed_texts(list(built_in().values())).astype(np.float16))
