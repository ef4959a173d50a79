"""Compares a job's episode with the rest of its season, from their artefacts in object storage."""

from collections.abc import Callable
from math import inf

from tailslate.engine.artefacts import Artefacts, ArtefactStore, load
from tailslate.errors import PipelineError
from tailslate.pipelines.series import Series
from tailslate.result import Result
from tailslate.seasons import natural_order, parts_by_video, with_parts
from tailslate_services.schemas.tasks import SERIES, Assignment, Comparison, Concluded, Episode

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
    newest_first = sorted([own, *task.season], key=lambda episode: episode.job_id, reverse=True)
    if len({episode.fingerprint for episode in newest_first}) > _MAX_EPISODES:
        raise PipelineError(f"a season may have {_MAX_EPISODES} episodes; use another `series`")
    by_video: dict[str, tuple[Episode, bytes]] = {}
    for episode in (each for each in newest_first if each.fingerprint not in by_video):
        stored = artefacts.stored[SERIES] if episode is own else load(store, episode.artefact_key)
        if stored:
            by_video[episode.fingerprint] = episode, stored
        on_progress()
    in_order = sorted(by_video.values(), key=lambda pair: _place(pair[0]))
    parts = parts_by_video({each.fingerprint: data for each, data in in_order}, on_progress)
    lost = [
        f"job {each.job_id} was not compared, as its artefact is missing; submit it again"
        for each in task.season
        if each.fingerprint not in by_video
    ]
    result = result.model_copy(update={"warnings": [*result.warnings, *lost]})
    comparison = Comparison(options.series, own, task.season, parts) if options.series else None
    return Concluded(with_parts(result, SERIES, parts), comparison)


def _place(episode: Episode) -> tuple[object, ...]:
    """By number and then by name. Nothing in it depends on the order of arrival."""
    number = inf if episode.number is None else episode.number
    return number, natural_order(episode.name), episode.fingerprint
