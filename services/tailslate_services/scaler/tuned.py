"""The scaler's first estimate, from any throughput stored by `tailslate models tune --apply`."""

from statistics import fmean

import structlog

from tailslate_models import ModelError
from tailslate_models.library import ModelLibrary
from tailslate_services.scaler.estimate import GUESSED_TASK_S, Estimate

log = structlog.get_logger()

# One frame per two seconds of a default segment. Used only until the first task finishes.
GUESSED_ITEMS_PER_TASK = 30


def starting_estimate(library: ModelLibrary) -> Estimate:
    try:
        tuned = list(filter(None, map(library.tuned_throughput, library.names())))
    except ModelError as error:
        log.warning("the scaler starts without the tuned throughput", cause=str(error))
        tuned = []
    if not tuned:
        return Estimate()
    replica_s = GUESSED_ITEMS_PER_TASK * fmean(1 / items_per_s for items_per_s in tuned)
    return Estimate(guessed_ratio=GUESSED_TASK_S / replica_s)
