"""What a manifest may name, what is refused, and where credentials go."""

import pytest

import tailslate
from tailslate.library.folders import find_videos, fingerprint_at
from tailslate.library.seasons import seasons_of
from tailslate.media.opening import open_source
from tailslate.media.probe import probe
from tests.ffmpeg import ffmpeg
from tests.films import film
from tests.servers.files import files
from tests.streams import FORMS, copy, edit, package


@pytest.fixture(scope="module")
def packaged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packaged")
    video = film(folder / "film.mp4", seconds=6)
    forms = {"hls": "hls ts", "aes": "hls aes-128", "dash": "dash timeline"}
    return {name: package(video, folder / name, form) for name, form in forms.items()}


@pytest.fixture
def hls(packaged, tmp_path):
    return copy(packaged["hls"], tmp_path / "hls")


def video_of(address):
    with open_source(address) as source:
        return probe(source)[0]


def refusal(address):
    with pytest.raises(tailslate.TailslateError) as caught:
        video_of(address)
    return str(caught.value)


WIDEVINE = '<ContentProtection schemeIdUri="urn:uuid:EDEF8BA9-79D6-4ACE-A3C8-27DCD51D21ED"/>'
FAIRPLAY = 'METHOD=SAMPLE-AES,URI="skd://1",KEYFORMAT="com.apple.streamingkeydelivery"'


@pytest.mark.parametrize(
    ("form", "pattern", "replacement", "cause"),
    [
        ("hls", r"#EXT-X-(ENDLIST|PLAYLIST-TYPE:VOD)", "", "is live"),
        ("dash", "static", "dynamic", "is live"),
        ("aes", "METHOD=.*", FAIRPLAY, "DRM (FairPlay)"),
        ("aes", "AES-128", "SAMPLE-AES", "DRM (SAMPLE-AES)"),
        ("dash", "<Representation ", WIDEVINE + "<Representation ", "DRM (Widevine)"),
        ("aes", "stream.key", "absent.key", "key is missing"),
        ("aes", "stream.key", "key.info", "AES-128 needs 16"),
        ("dash", "init-", "absent-", "absent-stream0.m4s: no such file"),
        ("hls", r"\.ts", ".absent", "segments are missing"),
        ("hls", r"EXTINF:2\.0+", "EXTINF:two", "not a valid HLS playlist"),
        ("hls", r"EXTINF:2\.0+", "EXTINF:nan", "not a valid HLS playlist"),
        ("hls", r"EXTINF:2\.0+", "EXTINF:1e300", "a time that is out of range"),
        ("hls", r"(?s)#EXTINF.*\.ts", "", "lists no media segments"),
        ("hls", r"#EXT-X-.*", "", "playlist, and no HLS stream"),
        ("hls", r"(?s)#EXTINF.*", "#EXT-X-STREAM-INF:BANDWIDTH=1\nmaster.m3u8", "another master"),
        ("hls", "master0.ts", "ftp://127.0.0.1/a.ts", "may not name a ftp: address"),
        ("hls", "master0.ts", "s3://bucket/a.ts", "only the platform reads s3://"),
        ("hls", "master0.ts", "a%00.ts", "address that is not valid"),
        ("hls", "#EXT-X-ENDLIST", "#EXTINF:1,\na\n" * 50_000, "more than 50,000 media segments"),
        ("hls", "#EXT-X-ENDLIST", "#" * 2**23, "too large"),
        ("dash", r'(?s)PT6.0S(.*)<S t="0"[^>]*>', r'P9Y\1<S d="1" r="-1"/>', "more than 50,000"),
        ("dash", "</AdaptationSet>", "<Representation/>" * 2000 + "</AdaptationSet>", "2,000 rep"),
        ("dash", "chunk-", "$RepresentationID$" * 300, "not a valid DASH manifest"),
        ("dash", "</MPD>", "", "not a valid DASH manifest: no element found"),
        ("dash", r'<S t="0" d="\d+"', '<S d="0"', "not a valid DASH manifest"),
        ("dash", "<MPD", '<!DOCTYPE MPD [<!ENTITY a "b">]><MPD', "DOCTYPE"),
        ("dash", "<Period", '<Period xlink:href="ad.xml"', "XLink"),
        ("dash", "</Period>", "<a>" * 5000 + "</a>" * 5000 + "</Period>", "not a valid DASH"),
        ("dash", '"video', '"audio', "no video stream"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal_names_its_cause(packaged, tmp_path, form, pattern, replacement, cause):
    manifest = copy(packaged[form], tmp_path / "stream")
    assert cause in refusal(edit(manifest, pattern, replacement))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["hls", "dash"])
def test_a_manifest_saved_on_windows_is_the_same_video(packaged, tmp_path, form, encoding):
    manifest = copy(packaged[form], tmp_path / "été #1 100%")
    manifest.write_text(manifest.read_text(), encoding=encoding, newline="\r\n")
    assert video_of(manifest) == video_of(packaged[form])


def test_a_key_with_no_iv_uses_the_segments_number(packaged, tmp_path):
    folder = copy(packaged["aes"], tmp_path / "aes").parent
    numbered = ["-hls_flags", "periodic_rekey", "-start_number", "7", *FORMS["hls aes-128"]]
    ffmpeg("-i", packaged["aes"].parents[1] / "film.mp4", "-c", "copy", *numbered, folder=folder)
    manifest = edit(folder / "master.m3u8", r",IV=0x0+[789]", "")
    assert video_of(manifest).fingerprint == video_of(packaged["hls"]).fingerprint


def test_a_remote_manifest_cannot_name_a_local_file(packaged, hls, tmp_path):
    local = (hls.parent / "master0.ts").as_uri()
    dash = copy(packaged["dash"], tmp_path / "dash")
    edit(dash, "<Period", f"<BaseURL>{dash.parent.as_uri()}/</BaseURL><Period")
    edit(hls, "master0.ts", local)
    with files(tmp_path) as server:
        (master := tmp_path / "local.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\n{server.url('hls/master.m3u8')}"
        )
        for address in (server.url("hls/master.m3u8"), server.url("dash/manifest.mpd"), master):
            assert "may not name a local file" in refusal(address)
    assert video_of(hls)


def test_addresses_are_relative_to_where_a_redirect_leads(hls, tmp_path):
    with files(tmp_path) as server:
        server.redirects["film"] = "/hls/master.m3u8"
        server.headers["Content-Type"] = "text/html"
        assert video_of(server.url("film")) == video_of(hls)


def test_credentials_go_only_to_their_own_origin(hls):
    with files(hls.parent) as own, files(hls.parent) as other:
        edit(hls, "master1.ts", other.url("master1.ts"))
        edit(hls, "master2.ts", own.url("master2.ts") + "?m=1")
        own.token = "token=secret"
        url = own.url("master.m3u8").replace("//", "//ann:secret@") + "?token=secret"
        result = tailslate.analyze(url, "shots")
    assert (len(result.markers), result.warnings) == (3, [])
    assert "secret" not in result.model_dump_json()
    assert all("Authorization" in headers for _, headers in own.requests)
    assert [(target, "Authorization" in h) for target, h in other.requests] == [
        ("/master1.ts", False)
    ]


def test_a_segment_that_is_forbidden_is_an_error_that_quotes_no_secret(hls):
    with files(hls.parent) as own, files(hls.parent) as other:
        edit(hls, "master2.ts", other.url("") + "exp=1~hmac=secret/master2.ts" + "?token=secret")
        other.status = 403
        assert refusal(own.url("master.m3u8")) == (
            "master2.ts: the server answered 403 Forbidden; "
            "if the URL is signed, it may have expired"
        )


def test_the_fingerprint_follows_the_content_and_not_the_addresses(hls, packaged, tmp_path):
    original = fingerprint_at(str(hls), 480)
    with files(hls.parent) as server:
        edit(hls, r"\.ts", ".ts?signature=renewed")
        assert fingerprint_at(server.url("master.m3u8") + "?signature=new", 480) == original
    assert fingerprint_at(str(packaged["aes"]), 480) == original
    other = package(film(tmp_path / "other.mp4", seconds=6, seed=1), tmp_path / "other")
    assert fingerprint_at(str(other), 480) != original


def test_in_a_folder_a_stream_is_one_video_and_its_folder_names_it(packaged, tmp_path):
    video = film(tmp_path / "Episode 1.mp4", seconds=4)
    second = package(video, tmp_path / "Episode 2 & more", "hls fmp4")
    third = package(video, tmp_path / "Episode 3", "dash indexed file")
    variant = copy(packaged["hls"], tmp_path / "Episode 10" / "low")
    (tenth := variant.parents[1] / "index.m3u8").write_text(
        "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\nlow/master.m3u8"
    )
    (tmp_path / "favourites.m3u8").write_text("#EXTM3U\n#EXTINF:4,One\nEpisode 1.mp4\n")
    found = find_videos(str(tmp_path), pytest.fail)
    assert seasons_of(found) == {str(tmp_path): list(map(str, [video, second, third, tenth]))}


@pytest.mark.parametrize("title", ["Alien: Covenant", "Episode #1", "Who?"])
def test_ffmpegs_unescaped_names_are_found(packaged, tmp_path, title):
    manifest = tmp_path / f"{title}.m3u8"
    ffmpeg("-i", packaged["hls"].parents[1] / "film.mp4", "-c", "copy", manifest, folder=tmp_path)
    assert find_videos(str(tmp_path), pytest.fail) == [str(manifest)]
    assert video_of(manifest).span == video_of(packaged["hls"]).span


def test_a_title_in_both_protocols_is_one_video(packaged, tmp_path):
    video = packaged["hls"].parents[1] / "film.mp4"
    ffmpeg("-i", video, "-c", "copy", "-hls_playlist", "1", "master.mpd", folder=tmp_path)
    assert find_videos(str(tmp_path), pytest.fail) == [str(tmp_path / "master.m3u8")]


def test_unused_tags_and_keys_in_other_formats_are_passed_over(packaged, tmp_path):
    manifest = edit(copy(packaged["aes"], tmp_path / "aes"), "DURATION:2", "DURATION:2.0")
    edit(manifest, "(#EXT-X-KEY.*)", rf"\1\n#EXT-X-KEY:{FAIRPLAY}")
    assert video_of(manifest) == video_of(packaged["aes"])
