"""The web app shows the API's frames and timecodes, in real Chromium."""

import csv
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from tailslate.timecode import frame_at, timecode
from tests.films import encode, shot
from tests.servers import eventually
from tests.services.web.test_browser import button, choose_shot, download

UNUSUAL_RATES = ["25/2", "1/2", "15000/1001", "2997/100", "48000/1001", "120000/1001", "240/1"]
LEVELS = (20, 220, 120)

SHOWN_LEVEL = """video => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.drawImage(video, 0, 0, 1, 1);
    return canvas.getImageData(0, 0, 1, 1).data[1];
}"""


def test_the_app_counts_unusual_rates_as_the_api_does(up, visit):
    page, times_s = visit(up.url), [ms / 1000 for ms in range(0, 7_200_000, 9_020)]
    both_ways = """async ([frame_rate, times_s]) => {
        const time = new (await import("/web/job/timebase.js")).Timebase({frame_rate});
        const labels = times_s.map((at_s) => time.timecode(at_s));
        return [labels, labels.map((label) => Math.round(time.parse(label) * time.rate))];
    }"""
    for rate in UNUSUAL_RATES:
        frames = [frame_at(at_s, Fraction(rate)) for at_s in times_s]
        labels = [timecode(frame, Fraction(rate)) for frame in frames]
        assert page.evaluate(both_ways, [rate, times_s]) == [labels, frames], rate


def three_shots(path, start_s=0, **how):
    """Shots of 8 s, each of blotches around one of the `LEVELS` of grey."""
    stills = [level - 16 + next(shot(level, 1)) // 8 for level in LEVELS]
    pictures = [still for still in stills for _ in range(8 * 24)]
    times = range(24 * start_s, 24 * start_s + len(pictures))
    return encode(path, pictures, times=times, **how)


def open_job(up, visit, path):
    job = up.client.wait(up.client.upload(path, pipelines=["shots"]).id)
    return visit(f"{up.url}/#/jobs/{job.id}")


@pytest.mark.parametrize(
    ("name", "codec"),
    [("late.mp4", "h264"), ("late.mov", "h264"), ("late.mkv", "h264"), ("late.webm", "libvpx")],
)
def test_the_picture_follows_the_clock_when_timestamps_start_late(up, visit, tmp_path, name, codec):
    page = open_job(up, visit, three_shots(tmp_path / name, start_s=10, codec=codec))
    video, clock = page.locator("video"), page.get_by_label("Position", exact=True)

    def shows(index):
        return eventually(lambda: abs(video.evaluate(SHOWN_LEVEL) - LEVELS[index]) < 20)

    for index in (2, 1):
        choose_shot(page, index)  # This goes to its middle.
        for _ in range(4):
            page.keyboard.press("Shift+ArrowLeft")
        expect(clock).to_have_text(f"00:00:{8 * index:02}:00")
        shows(index)
        button(page, "Previous frame").click()
        shows(index - 1)
    button(page, "Play").click()
    shows(1)
    button(page, "Pause").click()
    assert "00:00:07:23" <= clock.inner_text() < "00:00:16:00"


def test_the_files_own_timecode_can_be_exported(up, visit, tmp_path):
    def label(stream):
        stream.metadata["timecode"] = "10:00:00:00"

    page = open_job(up, visit, three_shots(tmp_path / "master.mov", prepare=label))
    name, text = download(page, "Source CSV")
    starts = [row["start_timecode"] for row in csv.DictReader(text.splitlines())]
    assert (name, starts) == ("master.source.csv", ["10:00:00:00", "10:00:08:00", "10:00:16:00"])
