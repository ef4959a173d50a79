import pytest

from tailslate import analyze
from tests.analysis.pipelines.pictures import SIZE, flat, lettered
from tests.films import encode, shared, shot

DENSE = ["shots", "cues", "text", "labels"]


def check(path, pipelines, frames):
    together = analyze(path, pipelines)
    assert together.stats.frames_decoded <= 1.2 * frames
    for name in pipelines:
        assert [m for m in together.markers if m.pipeline == name] == analyze(path, name).markers
    return together


def test_pipelines_share_a_decode_and_give_the_markers_that_they_give_alone(tmp_path):
    pictures = [*[flat()] * 24, *[lettered(flat(), "Harbour Lights")] * 24, *shot(1, 48, SIZE)]
    path = encode(tmp_path / "film.mp4", pictures, options={"g": "6", "preset": "veryfast"})
    assert {"shot", "black", "text"} <= {marker.type for marker in check(path, DENSE, 96).markers}


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_all_five_share_a_decode_of_a_real_film():
    check(shared("films/big_buck_bunny.mp4"), ["credits", *DENSE], 14_315)
