"""The real models. The first run downloads them into the user's cache."""

import hashlib
import subprocess
import sys
import zipfile
from itertools import groupby

import cv2
import numpy as np
import onnx
import onnxruntime
import pytest

from tailslate_models import CATALOG, ModelError, ModelId, default_cache_dir, fetch
from tailslate_models.builtin.catalog import standard_models
from tailslate_models.checking.voice import vowels
from tailslate_models.siglip import embed_texts

# Every 64th component of the unit vectors that transformers 5.27 computes in float32.
IMAGE_EMBEDDING = [
    *(0.01103, -0.00669, 0.01231, -0.02636, -0.01588, 0.00523),
    *(-0.02962, -0.00706, -0.00162, 0.01398, 0.05865, -0.02318),
]
TEXT_EMBEDDING = [
    *(-0.02173, 0.01048, 0.00188, 0.0333, -0.01792, 0.01938),
    *(-0.00162, 0.00492, 0.03822, 0.0089, -0.00011, 0.00279),
]


def infer(name, pixels):
    return onnxruntime.InferenceSession(fetch(name).path).run(None, {"pixels": pixels})[0]


def test_image_embeddings_match_transformers():
    y, x, c = np.indices((224, 224, 3))
    image = ((x * (c + 1) + 2 * y + 40 * ((x // 32 + y // 32) % 2)) % 256).astype(np.uint8)
    embeddings = infer("visual_recognition", np.stack([255 - image, image]))
    assert (embeddings.shape, embeddings.dtype) == ((2, 768), np.float32)
    np.testing.assert_allclose(embeddings[1, ::64], IMAGE_EMBEDDING, atol=2e-5)
    np.testing.assert_allclose(np.linalg.norm(embeddings, axis=1), 1, atol=1e-5)


def test_text_embeddings_match_transformers_in_any_case():
    embeddings = embed_texts(["the end credits of a movie", "The End Credits of a Movie"])
    assert (embeddings.shape, embeddings.dtype) == ((2, 768), np.float32)
    np.testing.assert_allclose(embeddings[:, ::64], [TEXT_EMBEDDING] * 2, atol=2e-5)


def test_a_text_that_is_too_long_is_not_cut_short():
    with pytest.raises(ModelError, match="the limit is 64"):
        embed_texts(["word " * 100])


@pytest.mark.parametrize(("height", "width"), [(384, 640), (288, 480)])
def test_text_is_found_where_it_was_drawn_and_nowhere_else(height, width):
    frames = np.zeros((2, height, width, 3), np.uint8)
    cv2.putText(frames[0], "Directed by", (100, 200), cv2.FONT_HERSHEY_SIMPLEX, 1, (255,) * 3, 2)
    maps = infer("text_detection", frames)
    assert (maps.shape, maps.dtype) == ((2, height // 2, width // 2), np.uint8)
    drawn = cv2.boundingRect(frames[0, ::2, ::2, 0])
    found = cv2.boundingRect((maps[0] > 127).astype(np.uint8))
    np.testing.assert_allclose(found, drawn, atol=10)
    assert maps[1].max() < 64


@pytest.mark.parametrize("width", [480, 640])
def test_a_line_is_read_with_its_spaces(width):
    lines = np.full((2, 48, width, 3), 128, np.uint8)
    lines[0, :, :440] = 0
    cv2.putText(
        lines[0], "Directed by Slow River", (8, 35), cv2.FONT_HERSHEY_SIMPLEX, 1, (255,) * 3, 2
    )
    session = onnxruntime.InferenceSession(fetch("text_recognition").path)
    characters, confidence = session.run(["characters", "confidence"], {"pixels": lines})
    assert (characters.shape, characters.dtype) == ((2, width // 8), np.int32)
    assert (confidence.shape, confidence.dtype) == ((2, width // 8), np.uint8)
    texts = ["".join(chr(code) for code, _ in groupby(row) if code) for row in characters]
    assert [text.strip() for text in texts] == ["Directed by Slow River", ""]
    assert confidence[0].mean() > 230


def test_voice_activity_answers_as_its_makers_graph_does():
    rebuilt = onnxruntime.InferenceSession(fetch("voice_activity").path)
    (source,) = CATALOG["voice_activity"].sources
    with zipfile.ZipFile(default_cache_dir() / "models" / f"{source.requirement}.whl") as wheel:
        original = onnxruntime.InferenceSession(wheel.read(source.member))
    windows = np.stack([vowels(seed, 64_000) for seed in range(3)]).reshape(3, -1, 512)
    (answers,) = rebuilt.run(None, {"samples": windows.astype(np.int32)})
    assert np.ptp(answers) > 200
    state = np.zeros((1, 1, 128), np.float32)
    for steps, answer in zip(windows / np.float32(2**15), answers, strict=True):
        context = np.pad(steps[:-1, -64:], ((1, 0), (0, 0)))
        inputs = {"input": np.hstack([context, steps]), "h": state, "c": state}
        np.testing.assert_allclose(answer, 255 * original.run(None, inputs)[0], atol=0.51)


@pytest.mark.parametrize("name", CATALOG)
def test_a_model_is_valid_onnx_and_named_by_its_hash(name):
    model = fetch(name)
    onnx.checker.check_model(model.path)
    with model.path.open("rb") as file:
        assert hashlib.file_digest(file, "sha256").hexdigest() == model.id.sha256


def test_the_vision_model_is_the_same_on_every_machine():
    # If this fails because the graph has changed, raise its version in the catalog.
    sha256 = "d5f9b7df79ed82ff3612a06536c9651dff2db543bb1f23a375dcc5c40ad5ca6a"
    assert fetch("visual_recognition").id == ModelId("visual_recognition", 1, sha256)


def test_the_speech_model_is_the_same_on_every_machine():
    sha256 = "fa0e96eafbbda615fed096b1a57a04b3b1a4fb9b2503be2f7edf68de5fd8fb48"
    assert fetch("speech_recognition").id == ModelId("speech_recognition", 1, sha256)


def test_the_first_run_downloads_under_450_mb():
    assert sum(each.size for name in standard_models() for each in CATALOG[name].sources) < 450e6


def test_a_warm_fetch_imports_nothing_heavy():
    fetch("text_detection")
    script = "import sys, tailslate_models as m; m.fetch('text_detection'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"httpx", "numpy", "onnx", "onnxruntime", "tritonclient"} & set(modules)


@pytest.mark.parametrize("name", ["text_detection", "my-v2-model"])
def test_a_served_name_parses_back(name):
    model_id = ModelId(name, 12, "ab" * 32)
    assert model_id.served_name == f"{name}-v12-{'ab' * 32}"
    assert ModelId.parse(model_id.served_name) == model_id


@pytest.mark.parametrize("name", ["", "resnet", "a-v1-abc", f"a-v01-{'0' * 64}", f"-v1-{'0' * 64}"])
def test_other_names_do_not_parse(name):
    assert ModelId.parse(name) is None
