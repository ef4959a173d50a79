"""Compares a job's episode with the rest of its season, from their artefacts in object storage."""

from collections.abc import Callable
from math import inf

import structlog

from tailslate.engine.artefacts import Artefacts, ArtefactStore, load
from tailslate.errors import PipelineError
from tailslate.pipelines.series import Series
from tailslate.result import Result
from tailslate.seasons import natural_order, parts_by_video, with_parts
from tailslate_services.schemas.tasks import SERIES, Assignment, Comparison, Concluded, Episode

log = structlog.get_logger()

# Each arrival compares the whole season, and holds about 1 MB for each episode.
_MAX_EPISODES = 500


def conclude_episode(
    task: Assignment,
    result: Result,
    artefacts: Artefacts,
    store: ArtefactStore,
    on_progress: Callable[[], None],
) -> Concluded:
    options, video = Series.model_validate(task.pipelines[SERIES]), result.video.fingerprint
    own = Episode(task.job_id, task.name, video, options.episode, artefacts.keys[SERIES])
    episodes = sorted([own, *task.season], key=_place)
    if len({episode.fingerprint for episode in episodes}) > _MAX_EPISODES:
        raise PipelineError(f"a season may have {_MAX_EPISODES} episodes; use another `series`")
    by_video: dict[str, bytes] = {}
    for episode in (each for each in episodes if each.fingerprint not in by_video):
        stored = artefacts.stored[SERIES] if episode is own else load(store, episode.artefact_key)
        if stored:
            by_video[episode.fingerprint] = stored
        else:
            log.warning("an episode's artefact is missing; submit it again", other=episode.job_id)
        on_progress()
    parts = parts_by_video(by_video, on_progress)
    comparison = Comparison(options.series, own, task.season, parts) if options.series else None
    return Concluded(with_parts(result, SERIES, parts), comparison)


def _place(episode: Episode) -> tuple[object, ...]:
    """By number and then by name. Nothing in it depends on the order of arrival."""
    number = inf if episode.number is None else episode.number
    return number, natural_order(episode.name), episode.fingerprint, episode.artefact_key
