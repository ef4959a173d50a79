"""Remakes the embeddings of the built-in vocabulary."""

import numpy as np

from tailslate.pipelines.labels.phrases import SHIPPED, embed, vocabulary

np.save(SHIPPED, embed(list(vocabulary().values())))
