import numpy as np
import pytest

from tailslate import Marker, Pipeline, Span, analyze
from tailslate.sound.voice import speech_shares
from tailslate_models import fetch
from tests.analysis.hearing import film_with_sound
from tests.servers.triton import replica
from tests.voices import vowels


class Talk(Pipeline[None, tuple[float, ...]]):
    uses = ("voice_activity",)

    def look(self, video, seen):
        return ()

    async def observe(self, batch, models):
        return ()

    def listen(self, video, seen):
        yield video.span

    async def hear(self, sound, models):
        return await speech_shares(sound, models)

    def conclude(self, video, seen):
        for start, shares in seen.sounds.items():
            for second, share in enumerate(shares):
                if share > 0.5:
                    at = start + video.ticks(second)
                    yield Marker.over(video, Span(at, at + video.ticks(1)), "talk")


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """A tone until 2 s, a voice until 5 s, and digital silence until 12 s."""
    tone = 8000 * np.sin(np.arange(32_000) / 5)
    samples = np.concatenate([tone, vowels(0, 48_000), np.zeros(112_000)])
    return film_with_sound(tmp_path_factory.mktemp("voice") / "film.mov", samples)


def test_a_voice_is_told_from_a_tone_and_silence_needs_no_inference(film):
    result = analyze(film, {"talk": Talk()})
    assert [marker.start_s for marker in result.markers] == [2, 3, 4]
    assert result.stats.inferences == {"voice_activity": 2}


def test_triton_hears_the_same(film):
    with replica([fetch("voice_activity")]) as triton:
        result = analyze(film, {"talk": Talk()}, triton=triton.address)
    assert [marker.start_s for marker in result.markers] == [2, 3, 4]
