"""Films in which FFmpeg's synthetic voice speaks, and films with subtitles."""

import re

from tests.ffmpeg import ffmpeg

SENTENCES = [
    "The captain opened the door and looked at the river.",
    "A small boat was waiting under the bridge.",
    "He carried the heavy box down to the water.",
    "Nobody in the village had seen him leave.",
    "The morning was cold and the sky was clear.",
    "His daughter found the letter on the kitchen table.",
    "She read it twice and put it in her pocket.",
    "Then she walked to the station and asked for a ticket.",
    "The train left a little after lunch.",
    "She sat by the window and watched the mountains.",
    "It was already dark when she reached the city.",
    "Her father was standing at the end of the street.",
]
STARTS_AT_S = 3


def spoken_film(path, sentences=SENTENCES):
    """The sentences with no long pause, between two silences. All of them take over 30 s."""
    voice = (
        f"flite=text='{' '.join(sentences)}':voice=rms,adelay={1000 * STARTS_AT_S},apad=pad_dur=2"
    )
    inputs = ["-f", "lavfi", "-i", "color=s=32x32:r=5", "-f", "lavfi", "-i", voice]
    ffmpeg(*inputs, "-g", "5", "-c:a", "flac", "-shortest", path)
    return path


def subtitled_film(path, *tracks, codec="copy", options=()):
    """Ten silent seconds. Each track is a file's name, its bytes, and maybe its stream's tags."""
    inputs = ["-f", "lavfi", "-i", "color=s=32x32:r=25:d=10", "-f", "lavfi", "-i", "anullsrc=d=10"]
    outputs = ["-map", "0", "-map", "1"]
    for number, (name, content, *tags) in enumerate(tracks):
        path.with_name(name).write_bytes(content)
        inputs += ["-i", path.with_name(name)]
        outputs += ["-map", number + 2]
        outputs += [part for tag in tags for part in (f"-metadata:s:s:{number}", tag)]
    ffmpeg(*inputs, *outputs, "-g", "25", "-c:s", codec, *options, path)
    return path


def srt(*texts, encoding="utf-8"):
    """A subtitle from 1 to 2.5 s, from 3 to 4.5 s, and so on."""
    cues = (
        f"{n + 1}\n00:00:0{2 * n + 1},000 --> 00:00:0{2 * n + 2},500\n{text}\n\n"
        for n, text in enumerate(texts)
    )
    return "".join(cues).encode(encoding)


def words(texts):
    return re.findall(r"\w+", " ".join(texts).lower())
