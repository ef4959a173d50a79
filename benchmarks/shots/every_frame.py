"""`shots` with no frame skipped: the baseline for what skipping saves and what it changes."""

from fractions import Fraction

from tailslate import Result
from tailslate.pipelines.shots import Shots


class EveryFrame(Shots):
    def look(self, video, seen):
        return [look.model_copy(update={"skim": False}) for look in super().look(video, seen)]


def starts_of(result: Result) -> dict[int, str]:
    """The first frame and the transition of each shot but the first."""
    rate, (_, *shots) = Fraction(result.video.frame_rate), result.markers
    return {round(shot.start_s * rate): str(shot.attributes["transition"]) for shot in shots}
