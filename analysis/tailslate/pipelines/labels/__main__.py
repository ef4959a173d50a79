"""Remakes the embeddings of the built-in vocabulary."""

import numpy as np

from tailslate.pipelines.labels.phrases import SHIPPED, vocabulary
from tailslate_models.siglip import embed_texts

np.save(SHIPPED, embed_texts(list(vocabulary().values())).astype(np.float16))
