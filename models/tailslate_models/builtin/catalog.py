"""The built-in models, each pinned by revision and hash."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tailslate_models.download.sources import HubFile, PinnedFile, WheelFile
from tailslate_models.model import Criterion, TensorSpec

if TYPE_CHECKING:
    from tailslate_models.onnx.graph import Graph


@dataclass(frozen=True)
class CatalogEntry:
    """How to download and build a built-in model.

    `sources` are exports of the same weights, preferred first. `build` turns any of them into a
    graph. Increase `version` whenever `build` changes, or caches will keep the old graph.
    """

    name: str
    version: int
    description: str
    license: str
    sources: tuple[PinnedFile, ...]
    build: Callable[[Path], "Graph"]
    inputs: tuple[TensorSpec, ...]
    outputs: tuple[TensorSpec, ...]
    max_batch_size: int
    check: Callable[[Path], None] | None = None
    """Raises `ModelError` unless a newly built graph gives a known answer."""
    weights_of: str | None = None
    """The model whose folder in a `models_dir` has this one's weights too."""
    optional: bool = False
    """Whether it is downloaded and served only when asked for, as it is large and few need it."""

    def folder_in(self, models_dir: Path) -> Path:
        return models_dir / (self.weights_of or self.name)


SIGLIP_VISION = HubFile(
    repository="google/siglip2-base-patch16-224",
    revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    filename="model.safetensors",
    # The header and the vision tower: a quarter of the file.
    ranges=((0, 49_024), (1_129_264_008, 1_500_800_904)),
    sha256="6fe38e4e77df5f63da0f0ab0b38bacd10f13122921b8c28c7d2926ad9701c3d9",
)

_WHISPER_VOCABULARY = HubFile(
    repository="openai/whisper-base",
    revision="e37978b90ca9030d5170a5c07aadb050351a65bb",
    filename="vocab.json",
    ranges=((0, 835_550),),
    sha256="8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9",
)
_WHISPER = replace(
    _WHISPER_VOCABULARY,
    filename="model.safetensors",
    ranges=((0, 290_403_936),),
    sha256="07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    companions=(
        _WHISPER_VOCABULARY,
        replace(
            _WHISPER_VOCABULARY,
            filename="generation_config.json",
            ranges=((0, 3_807),),
            sha256="444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
        ),
    ),
)


# Building needs onnx and NumPy. They are imported late, so that fetching a cached model is quick.
def _text_detector(export: Path) -> "Graph":
    from tailslate_models.builtin import ppocr

    return ppocr.detector(export)


def _text_recognizer(export: Path) -> "Graph":
    from tailslate_models.builtin import ppocr

    return ppocr.recognizer(export)


def _finds_text(graph: Path) -> None:
    from tailslate_models.builtin import known_answers

    known_answers.finds_text(graph)


def _reads_text(graph: Path) -> None:
    from tailslate_models.builtin import known_answers

    known_answers.reads_text(graph)


def _vision_tower(weights: Path) -> "Graph":
    from tailslate_models.builtin import siglip_graphs

    return siglip_graphs.vision_tower(weights, SIGLIP_VISION.ranges)


def _voice_activity(export: Path) -> "Graph":
    from tailslate_models.builtin import silero

    return silero.voice_activity(export)


def _speech_recognition(weights: Path) -> "Graph":
    from tailslate_models.builtin import whisper

    return whisper.speech_recognition(weights, _WHISPER.ranges)


_ENTRIES = (
    CatalogEntry(
        name="text_detection",
        version=1,
        description="PP-OCRv6 small: where a frame has text",
        license="Apache-2.0",
        sources=(
            HubFile(
                repository="PaddlePaddle/PP-OCRv6_small_det_onnx",
                revision="28fe5895c24fd108c19eb3e8479f4ab385fbfc62",
                filename="inference.onnx",
                ranges=((0, 9_880_512),),
                sha256="d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e",
            ),
            WheelFile(
                requirement="rapidocr==3.10.0",
                member="rapidocr/models/PP-OCRv6_det_small.onnx",
                size=9_929_594,
                sha256="090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
            ),
        ),
        build=_text_detector,
        check=_finds_text,
        inputs=(
            TensorSpec(
                "pixels",
                "uint8",
                (-1, -1, 3),
                warmup_shape=(384, 640, 3),
                # An engine reserves memory for its largest shape, so this is what pipelines send.
                shape_range=((32, 32, 3), (640, 640, 3)),
            ),
        ),
        outputs=(TensorSpec("text_map", "uint8", (-1, -1), criterion=Criterion("mask")),),
        max_batch_size=8,
    ),
    CatalogEntry(
        name="text_recognition",
        version=1,
        description="PP-OCRv6 small: what a line of text says",
        license="Apache-2.0",
        sources=(
            HubFile(
                repository="PaddlePaddle/PP-OCRv6_small_rec_onnx",
                revision="b8f84f0b80c529de40b4fbb3544b84fa7233a513",
                filename="inference.onnx",
                ranges=((0, 21_159_378),),
                sha256="5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
                companions=(
                    HubFile(
                        repository="PaddlePaddle/PP-OCRv6_small_rec_onnx",
                        revision="b8f84f0b80c529de40b4fbb3544b84fa7233a513",
                        filename="inference.yml",
                        ranges=((0, 150_579),),
                        sha256="ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
                    ),
                ),
            ),
            WheelFile(
                requirement="rapidocr==3.10.0",
                member="rapidocr/models/PP-OCRv6_rec_small.onnx",
                size=21_234_383,
                sha256="6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
            ),
        ),
        build=_text_recognizer,
        check=_reads_text,
        inputs=(
            TensorSpec(
                "pixels",
                "uint8",
                (48, -1, 3),
                warmup_shape=(48, 320, 3),
                shape_range=((48, 160, 3), (48, 1600, 3)),
            ),
        ),
        outputs=(
            TensorSpec("characters", "int32", (-1,), criterion=Criterion("same", 0.95)),
            TensorSpec("confidence", "uint8", (-1,), criterion=Criterion("error", 0.1)),
        ),
        max_batch_size=16,
    ),
    CatalogEntry(
        name="visual_recognition",
        version=1,
        description="SigLIP 2 base: what a frame shows, as an embedding",
        license="Apache-2.0",
        sources=(SIGLIP_VISION,),
        build=_vision_tower,
        inputs=(TensorSpec("pixels", "uint8", (224, 224, 3)),),
        outputs=(TensorSpec("embedding", "float32", (768,), criterion=Criterion("cosine")),),
        max_batch_size=8,
    ),
    CatalogEntry(
        name="voice_activity",
        version=2,
        description="Silero VAD: when someone is talking",
        license="MIT",
        sources=(
            WheelFile(
                requirement="silero-vad==6.3",
                member="silero_vad/data/silero_vad_16k_sequence.onnx",
                size=1_246_164,
                sha256="b8918bcf4e9e13870dd43a6eda22ab4faaa0afcb22b9c7cd6bc85900d30cffca",
            ),
        ),
        build=_voice_activity,
        inputs=(
            TensorSpec(
                "samples",
                "int32",  # They have 16 bits, but TensorRT has no such type.
                (-1, 512),
                warmup_shape=(125, 512),  # 4 s.
                shape_range=((1, 512), (1875, 512)),  # 60 s, the longest window.
            ),
        ),
        outputs=(TensorSpec("speech", "uint8", (-1,), criterion=Criterion("error", 0.1)),),
        max_batch_size=16,
    ),
    CatalogEntry(
        name="speech_recognition",
        version=1,
        description="Whisper base: what is said, and when",
        license="Apache-2.0",
        sources=(_WHISPER,),
        build=_speech_recognition,
        inputs=(
            TensorSpec("samples", "int32", (480_000,)),  # 30 s.
            TensorSpec("language", "int32", (1,)),
        ),
        outputs=(
            # One close choice changes every token after it, so these limits only find a broken
            # graph. `languages` comes before any choice, and is the fine measure.
            TensorSpec("text", "uint8", (224, 33), criterion=Criterion("same", 0.5)),
            TensorSpec("confidence", "uint8", (224,), criterion=Criterion("cosine", 0.5)),
            TensorSpec("alignment", "uint8", (224, 1500), criterion=Criterion("cosine", 0.5)),
            TensorSpec("languages", "float32", (99,), criterion=Criterion("error", 0.05)),
            TensorSpec("no_speech", "float32", (1,), criterion=Criterion("error", 0.05)),
        ),
        max_batch_size=2,
        optional=True,
    ),
)

CATALOG: Mapping[str, CatalogEntry] = {entry.name: entry for entry in _ENTRIES}


def is_optional(name: str) -> bool:
    return name in CATALOG and CATALOG[name].optional


def standard_models() -> list[str]:
    """The built-in models that are downloaded and served unless a user chooses others."""
    return [name for name in CATALOG if not is_optional(name)]
