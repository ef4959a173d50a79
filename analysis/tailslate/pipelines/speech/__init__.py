"""`speech`: what is said and when, from the video's own subtitles or else from its sound."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean
from typing import ClassVar

from pydantic import field_validator

from tailslate import Batch, Excerpt, Look, Marker, MarkerType, Models, Pipeline, Seen, Sound
from tailslate.pipelines.speech.chunks import Voice, VoiceTrack, detect_voice, length_ms
from tailslate.pipelines.speech.languages import LANGUAGES, language_code
from tailslate.pipelines.speech.recognition import Draft, Request, recognise
from tailslate.pipelines.speech.sentences import sentences, text_of
from tailslate.pipelines.speech.transcript import Transcript
from tailslate.video import Span, Subtitle, SubtitleTrack, Video

_Seen = Seen[None, Voice | Draft]

# Many files say only in a track's title that it is not the whole dialogue.
_PARTIAL_TITLE = re.compile(r"(?i)(?<!non.)\bforced\b|\bcommentary\b|^\W*(signs?|songs?)\b")
# A track is passed over if more than this share of its subtitles cannot be decoded.
_MAX_UNREADABLE = 0.1


class Speech(Pipeline[None, Voice | Draft]):
    """Transcribes what is said: one marker for each sentence or subtitle."""

    uses = ("speech_recognition", "voice_activity")
    marker_types = (MarkerType("speech", "Speech", "#7fd1c7", identified_by=("text",)),)
    _excerpts_per_window: ClassVar[float] = 0.1  # A chunk in 40 s.

    language: str | None = None
    """The language that is spoken, such as `en` or `ja`. By default it is detected."""
    subtitles: bool = True
    """Use the video's own text subtitles, if it has any. Turn this off to listen anyway."""

    @field_validator("language")
    @classmethod
    def _known_language(cls, tag: str | None) -> str | None:
        if (code := language_code(tag)) and code not in LANGUAGES:
            raise ValueError(f"it must be one of {', '.join(sorted(LANGUAGES))}")
        return code

    def look(self, video: Video, seen: _Seen) -> Sequence[Look]:
        return ()

    async def observe(self, batch: Batch, models: Models) -> Sequence[None]:
        return ()

    def listen(self, video: Video, seen: _Seen) -> Iterator[Span | Excerpt | SubtitleTrack]:
        if track := self._track(video, seen):
            yield track
            return
        yield Span(0, video.span.end)
        yield from (request.excerpt(video) for request in self._transcript(video, seen).requests)

    async def hear(self, sound: Sound, models: Models) -> Sequence[Voice | Draft | None]:
        if sound.excerpt is None:
            return await detect_voice(sound, models)
        return [await recognise(sound, Request.model_validate_json(sound.excerpt.purpose), models)]

    def conclude(self, video: Video, seen: _Seen) -> Iterator[Marker]:
        if track := self._track(video, seen):
            origin = {"language": language_code(track.language), "source": "subtitles"}
            for span, text in seen.subtitles.get(track, ()):
                if text:
                    yield Marker.over(video, span, "speech", 1, text=text, **origin)
            return
        drafts = self._transcript(video, seen).drafts
        for language, alike in groupby(drafts, lambda draft: draft.language):
            origin = {"language": language, "source": "sound"}
            for words in sentences(word for draft in alike for word in draft.words):
                start, end = (
                    video.ticks(ms / 1000) for ms in (words[0].start_ms, words[-1].end_ms)
                )
                confidence = fmean(word.confidence for word in words)
                ticks = Span(start, max(end, start + 1))
                yield Marker.over(video, ticks, "speech", confidence, text=text_of(words), **origin)

    def warnings(self, video: Video, seen: _Seen) -> Iterator[str]:
        used = self._track(video, seen)
        for track, subtitles in seen.subtitles.items():
            if lost := sum(not subtitle.text for subtitle in subtitles):
                what = "they were" if track == used else "the stream was"
                yield (
                    f"{lost} of the {len(subtitles)} subtitles in stream {track.stream} are "
                    f"damaged or not UTF-8; {what} left out"
                )
        if not (used or video.has_sound):
            yield "the video has no sound and no subtitles to use, so it has no transcript"
        if not used and (chunks := self._transcript(video, seen).left_out):
            yield (
                f"{sum(map(length_ms, chunks)) / 1000:.0f} s of speech could not be made out, "
                f"first near {chunks[0][0].start / 1000:.1f} s; it is not in the transcript"
            )

    def _track(self, video: Video, seen: _Seen) -> SubtitleTrack | None:
        """The best track of subtitles that has not turned out to be useless."""
        spoken = self.language or language_code(video.sound_language)
        tracks = [
            track
            for track in (video.subtitles if self.subtitles else ())
            if not (track.partial or _PARTIAL_TITLE.search(track.title))
            and (not self.language or language_code(track.language) in (self.language, None))
            and (track not in seen.subtitles or _is_readable(seen.subtitles[track]))
        ]

        def merit(track: SubtitleTrack) -> tuple[bool, bool]:
            return bool(spoken) and language_code(track.language) == spoken, track.default

        return max(tracks, key=merit, default=None)

    def _transcript(self, video: Video, seen: _Seen) -> Transcript:
        def ms(ticks: int) -> int:
            return round(1000 * video.seconds(ticks))

        def draft(request: Request) -> Draft | None:
            heard = seen.excerpts.get(request.excerpt(video))
            return heard if isinstance(heard, Draft) else None

        windows = {ms(at): heard for at, heard in seen.sounds.items() if isinstance(heard, Voice)}
        # The last window runs past the picture, so a sentence that does so keeps its last words.
        duration_ms = ms(video.span.end + video.ticks(self.sound_window_s))
        return Transcript(VoiceTrack(windows, duration_ms), self.language, draft)


def _is_readable(subtitles: Sequence[Subtitle]) -> bool:
    lost = sum(not subtitle.text for subtitle in subtitles)
    return bool(subtitles) and lost <= _MAX_UNREADABLE * len(subtitles)
