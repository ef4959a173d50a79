"""How `speech` cuts sound into chunks, and what it makes of Whisper's answers."""

from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tailslate import Span
from tailslate.pipelines.speech.chunks import Voice, VoiceTrack, length_ms
from tailslate.pipelines.speech.languages import LANGUAGES
from tailslate.pipelines.speech.recognition import Draft, Word, token_edges, words_of
from tailslate.pipelines.speech.sentences import sentences, text_of
from tailslate.pipelines.speech.transcript import Transcript


def track(talking_ms, quiet_ms=(), duration_ms=200_000):
    """The detector hears speech in the first spans, though the second are quiet."""
    scores, decibels = np.zeros((2, duration_ms // 32), np.uint8)
    for start, end in talking_ms:
        scores[start // 32 : end // 32], decibels[start // 32 : end // 32] = 250, 70
    for start, end in quiet_ms:
        decibels[start // 32 : end // 32] = 30
    return VoiceTrack({0: Voice(scores.tobytes().hex(), decibels.tobytes().hex())}, duration_ms)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 6250), unique=True, max_size=30))
def test_chunks_hold_all_speech_once_and_fit_whisper(edges):
    steps = sorted(edges)
    voice = track([(32 * a, 32 * b) for a, b in zip(steps[::2], steps[1::2], strict=False)])
    chunks = voice.chunks()
    stretches = [stretch for chunk in chunks for stretch in chunk]
    assert all(one.end <= later.start for one, later in pairwise(stretches))
    assert sum(map(voice.speech_ms, chunks)) == voice.speech_ms((Span(0, 200_000),))
    for chunk in chunks:
        assert length_ms(chunk) < 30_000
        assert chunk[-1].end - chunk[0].start < 60_000
        if length_ms(chunk) >= 6000:
            first, second = map(length_ms, voice.halves(chunk))
            assert first + second == length_ms(chunk) <= 3.01 * min(first, second)


def test_unbroken_speech_is_cut_in_a_pause_and_not_in_a_consonant():
    voice = track([(0, 50_000)], quiet_ms=[(20_000, 20_100), (24_000, 24_300)])
    [(first,), (second,)] = voice.chunks()
    assert 24_050 < first.end == second.start < 24_250


def draft(request, text=None, *, language="en", sure=0.99, share=1, confidence=0.9, **fields):
    """Words that cover a share of the chunk. The first says where it starts."""
    start, end = request.chunk[0].start, request.chunk[-1].end
    words = []
    for at in range(start, round(start + share * (end - start)), 400):
        words.append(
            Word(
                f" {at**2 % 9973}" if words else text or f" {at // 1000}", at, at + 400, confidence
            )
        )
    fields = {"no_speech": 0, "finished": True, **fields}
    language = request.language or language
    return Draft(words=words, language=language, language_confidence=sure, **fields)


def said(transcript):
    return [(each.words[0].text.strip(), each.language) for each in transcript.drafts]


THREE = [(1000, 21_000), (61_000, 81_000), (121_000, 141_000)]


def test_a_doubtful_language_gives_way_to_the_videos_and_a_sure_one_stays():
    heard = {0: ("de", 1), 60: ("cy", 0.4), 120: ("fr", 0.95)}

    def ask(request):
        language, sure = heard[request.chunk[0].start // 1000]
        return draft(request, language=language, sure=sure)

    transcript = Transcript(track(THREE), None, ask)
    assert said(transcript) == [("0", "de"), ("60", "de"), ("120", "fr")]
    assert [request.language for request in transcript.requests] == [None, None, None, "de"]
    assert {each.language for each in Transcript(track(THREE), "it", ask).requests} == {"it"}


def test_a_chunk_that_loops_or_stops_early_is_read_again_in_halves():
    faults = {0: {"text": " and so" * 99}, 60: {"finished": False}, 120: {"share": 0.5}}

    def ask(request):
        is_whole = length_ms(request.chunk) > 20_000
        return draft(request, **faults[request.chunk[0].start // 1000] if is_whole else {})

    pauses = [(start + 10_000, start + 10_500) for start, _ in THREE]
    transcript = Transcript(track(THREE, pauses), None, ask)
    assert [text for text, _ in said(transcript)] == ["0", "11", "60", "71", "120", "131"]


def test_what_never_reads_well_is_left_out_after_a_few_tries_and_reported():
    transcript = Transcript(track(THREE[:1]), "en", lambda each: draft(each, finished=False))
    assert (transcript.drafts, len(transcript.requests) < 16) == ([], True)
    assert sum(map(length_ms, transcript.left_out)) > 15_000


def test_unsure_words_over_noise_are_dropped():
    def transcribe(**fields):
        return said(Transcript(track([(1000, 1500)]), None, lambda each: draft(each, **fields)))

    assert transcribe(confidence=0.5) == transcribe(no_speech=0.9) == [("0", "en")]
    assert transcribe(confidence=0.5, no_speech=0.9) == transcribe(confidence=0.1) == []


def test_noise_that_has_no_language_is_not_read_again_or_reported():
    noise = {"language": "fo", "sure": 0.4, "no_speech": 0.3, "finished": False}
    transcript = Transcript(track(THREE[:1]), None, lambda each: draft(each, **noise))
    assert (len(transcript.requests), transcript.drafts, transcript.left_out) == (1, [], [])


def test_a_word_starts_after_the_pause_before_it():
    def ask(request):
        return draft(request).model_copy(update={"words": [Word(" Hello", 900, 9500, 1)]})

    [found] = Transcript(track([(1000, 1200), (9000, 9500)]), None, ask).drafts
    assert found.words == [Word(" Hello", 8892, 9500, 1)]


def test_tokens_take_their_moments_in_order_despite_a_stray_peak():
    alignment = np.zeros((3, 10), np.uint8)
    alignment[0, :2] = alignment[1, 2:7] = alignment[2, 7:] = 200
    alignment[2, 0] = 255
    assert token_edges(alignment).tolist() == [0, 2, 7, 10]


def test_tokens_become_words_with_or_without_spaces():
    tokens = [b' "', b"Zo", b"\xc3", b"\xab", b",", b" go", b"!"]
    assert list(words_of(tokens, spaced=True)) == [(' "Zoë,', [1, 2, 3]), (" go!", [5])]
    tokens = ["猫".encode()[:2], "猫".encode()[2:], b"i", b"Pad", "です".encode(), "。".encode()]
    assert [text for text, _ in words_of(tokens, spaced=False)] == ["猫", "iPad", "です。"]


def test_sentences_end_at_full_stops_and_pauses_and_a_long_one_at_its_comma():
    long = (
        "It was already dark when she came to the city, and her father was waiting in the street."
    )
    texts = f"Hello Mr. Brown. Wait | {long}".split()
    words = [Word(f" {text}", 300 * n, 300 * n + 250, 1) for n, text in enumerate(texts)]
    words = words[:4] + [Word(text, a + 2000, b + 2000, 1) for text, a, b, _ in words[5:]]
    assert [text_of(each) for each in sentences(words)] == [
        "Hello Mr. Brown.",
        "Wait",
        "It was already dark when she came to the city,",
        "and her father was waiting in the street.",
    ]


def test_the_languages_are_in_the_order_of_whispers_tokens():
    tokens = {"en": 50259, "ja": 50266, "hi": 50276, "cy": 50297, "jv": 50356, "su": 50357}
    assert {code: 50259 + LANGUAGES.index(code) for code in tokens} == tokens
