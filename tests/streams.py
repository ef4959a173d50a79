"""HLS and DASH streams, as FFmpeg packages them."""

import os
import re
import shutil

from tests.ffmpeg import ffmpeg

_HLS = ["-f", "hls", "-hls_time", "2", "-hls_playlist_type", "vod"]
_FMP4 = ["-hls_segment_type", "fmp4"]
_ONE_FILE = ["-hls_flags", "single_file"]
_BY_TIME = ["-hls_time", "1.7", "-hls_flags", "split_by_time"]
_APART = ["-master_pl_name", "master.m3u8", "-var_stream_map", "v:0,agroup:a a:0,agroup:a"]
_DASH = ["-f", "dash", "-seg_duration", "2"]

FORMS = {
    "hls ts": [*_HLS, "master.m3u8"],
    "hls ts cut between keyframes": [*_HLS, *_BY_TIME, "master.m3u8"],
    "hls ts byte ranges": [*_HLS, *_ONE_FILE, "master.m3u8"],
    "hls ts separate sound": [*_HLS, *_APART, "part%v.m3u8"],
    "hls ts wrapping clock": ["-output_ts_offset", "95437", *_HLS, "master.m3u8"],
    "hls fmp4": [*_HLS, *_FMP4, "master.m3u8"],
    "hls fmp4 byte ranges": [*_HLS, *_FMP4, *_ONE_FILE, "master.m3u8"],
    "hls fmp4 separate sound": [*_HLS, *_FMP4, *_APART, "part%v.m3u8"],
    "hls aes-128": [*_HLS, "-hls_key_info_file", "key.info", "master.m3u8"],
    "dash number": [*_DASH, "-use_timeline", "0", "manifest.mpd"],
    "dash timeline": [*_DASH, "manifest.mpd"],
    "dash time": [*_DASH, "-media_seg_name", "$RepresentationID$-$Time$.m4s", "manifest.mpd"],
    "dash list": [*_DASH, "-use_template", "0", "manifest.mpd"],
    "dash list of byte ranges": [*_DASH, "-single_file", "1", "manifest.mpd"],
    "dash indexed file": [*_DASH, "-single_file", "1", "-global_sidx", "1", "manifest.mpd"],
}


def package(video, folder, form="hls ts"):
    """Returns the manifest. Nothing is encoded again, so the frames are the video's own."""
    folder.mkdir(parents=True)
    if "aes" in form:
        (folder / "stream.key").write_bytes(os.urandom(16))
        (folder / "key.info").write_text("stream.key\nstream.key\n")
    ffmpeg("-i", video, "-map", "0", "-c", "copy", *FORMS[form], folder=folder)
    manifest = folder / ("master.m3u8" if form.startswith("hls") else "manifest.mpd")
    if form == "dash indexed file":  # FFmpeg writes the index, but lists the ranges too.
        edit(manifest, r"(?s)<SegmentList.*?</SegmentList>", "<SegmentBase/>")
    for early in folder.glob("*--*.m4s"):  # It names the first sound by a time that it lists as 0.
        early.rename(folder / re.sub(r"--\d+", "-0", early.name))
    return manifest


def ladder(video, folder, heights, form="hls"):
    """A stream with a 16:9 rendition of each height, and no sound."""
    scaled = [["-map", "v", f"-s:v:{n}", f"{h * 16 // 18 * 2}x{h}"] for n, h in enumerate(heights)]
    variants = " ".join(f"v:{n},name:{h}p" for n, h in enumerate(heights))
    output = [*_HLS, "-master_pl_name", "master.m3u8", "-var_stream_map", variants, "%v.m3u8"]
    if form == "dash":
        output = [*_DASH, "-adaptation_sets", "id=0,streams=v", "manifest.mpd"]
    encoding = ["-t", "1", "-preset", "ultrafast", "-b:v", "100k", "-aspect", "16:9"]
    ffmpeg(
        "-i", video, *(word for each in scaled for word in each), *encoding, *output, folder=folder
    )
    return folder / ("master.m3u8" if form == "hls" else "manifest.mpd")


def edit(manifest, pattern, replacement, count=0):
    text, edits = re.subn(pattern, replacement, manifest.read_text(), count=count)
    assert edits
    manifest.write_text(text)
    return manifest


def copy(manifest, folder):
    shutil.copytree(manifest.parent, folder)
    return folder / manifest.name
