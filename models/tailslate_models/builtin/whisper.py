"""Whisper as one graph with no state, from sound to text.

The decoder's cache is 38 MB, too much to send for each token. So greedy decoding is a loop inside
the graph. The vocabulary is inside too, and a caller needs no tokenizer.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import numpy.typing as npt

from tailslate_models.builtin.log_mel import log_mel
from tailslate_models.onnx.graph import Graph
from tailslate_models.onnx.safetensors import ByteRanges, Safetensors
from tailslate_models.onnx.transformer import Transformer

_LAYERS, _HEADS, _HEAD_WIDTH = 6, 8, 64
_TOKENS = 51_865
# The tokens below `_END` are text.
_END, _START, _FIRST_LANGUAGE, _LANGUAGES = 50_257, 50_258, 50_259, 99
_TRANSCRIBE, _NO_SPEECH, _NO_TIMESTAMPS = 50_359, 50_362, 50_363
# The first steps choose the language, the task and no timestamps. Each later one writes text.
_PROMPT_STEPS, _TEXT_STEPS = 3, 224
_STEPS = _PROMPT_STEPS + _TEXT_STEPS
# Added to a score, this rules it out.
_NEVER = -1e4
# `alignment` spreads this range of standard scores over a byte.
_LOWEST_SCORE, _HIGHEST_SCORE = -2, 6


class _Whisper(Transformer):
    heads, head_width = _HEADS, _HEAD_WIDTH
    norm_epsilon, gelu = 1e-5, "none"

    def with_mlp(self, x: str, layer: str) -> str:
        return self.graph.op("Add", x, self.mlp(self.norm(x, f"{layer}.final_layer_norm"), layer))


def speech_recognition(weights: Path, ranges: ByteRanges) -> Graph:
    """`samples` and `language` to a row for each token, and the probability of each language."""
    settings = json.loads(weights.with_name("generation_config.json").read_bytes())
    vocabulary = json.loads(weights.with_name("vocab.json").read_bytes())
    tensors, graph = Safetensors(weights, ranges), Graph()
    op = graph.op

    sound = _encode(_Whisper(graph, tensors, "model.encoder", "encoder."))
    tokens, confidence, attention, special = _decode(graph, tensors, sound, settings)

    first_step = op("Gather", special, graph.constant(0, np.int64))
    languages = _part(graph, first_step, 1, 0, _LANGUAGES)
    total = op("ReduceSum", languages, graph.constant([1], np.int64))
    op("Div", languages, op("Max", total, graph.constant(1e-12)), name="languages")
    no_speech = graph.constant([_NO_SPEECH - _FIRST_LANGUAGE], np.int64)
    op("Gather", first_step, no_speech, axis=1, name="no_speech")

    def text_steps(x: str, rank: int, fill: str = "") -> str:
        """`[steps taken, N, ...]` to `[N, 224, ...]`."""
        padding = graph.constant([0] * rank + [_STEPS] + [0] * (rank - 1), np.int64)
        x = _part(graph, op("Pad", x, padding, fill), 0, _PROMPT_STEPS, _STEPS)
        return op("Transpose", x, perm=[1, 0, *range(2, rank)])

    tokens = text_steps(tokens, 2, graph.constant(_END, np.int32))
    spelled = op("Gather", graph.constant(_spellings(vocabulary), np.int32), tokens)
    graph.cast(spelled, np.uint8, name="text")
    graph.to_byte(text_steps(confidence, 2), "confidence")
    graph.to_byte(_alignment(graph, text_steps(attention, 4)), "alignment")
    return graph


def _encode(encoder: _Whisper) -> str:
    """`[N, 1500, 512]`: a vector for each 20 ms."""
    op = encoder.graph.op
    x = log_mel(encoder.graph, "samples")
    for name, stride in (("conv1", 1), ("conv2", 2)):
        kernel, bias = encoder.weight(f"{name}.weight"), encoder.weight(f"{name}.bias")
        x = op("Gelu", op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))
    x = op("Add", op("Transpose", x, perm=[0, 2, 1]), encoder.weight("embed_positions.weight"))
    for layer in (f"layers.{index}" for index in range(_LAYERS)):
        y = encoder.norm(x, f"{layer}.self_attn_layer_norm")
        y = encoder.attention(*(encoder.linear(y, f"{layer}.self_attn.{p}_proj") for p in "qkv"))
        x = op("Add", x, encoder.linear(y, f"{layer}.self_attn.out_proj"))
        x = encoder.with_mlp(x, layer)
    return encoder.norm(x, "layer_norm")


def _decode(
    outer: Graph, tensors: Safetensors, sound: str, settings: Mapping[str, list[int]]
) -> list[str]:
    """By step: the token, its probability, the attention to the sound, and special tokens' odds.

    Once an item has ended, its token is `_END`, and its probability and attention are zero.
    """
    decoder = _Whisper(outer, tensors, "model.decoder", "decoder.")
    heard = [
        (
            decoder.as_keys(decoder.linear(sound, f"layers.{index}.encoder_attn.k_proj")),
            decoder.as_values(decoder.linear(sound, f"layers.{index}.encoder_attn.v_proj")),
        )
        for index in range(_LAYERS)
    ]
    asked = outer.reshape("language", -1)

    def step(graph: Graph, number: str, state: list[str]) -> list[str]:
        op, (previous, *cache) = graph.op, state
        decoder = _Whisper(graph, tensors, "model.decoder", "decoder.")
        scores, cache, attention = _predict(decoder, previous, number, cache, heard)
        special = _part(graph, op("Softmax", scores), 1, _FIRST_LANGUAGE, _NO_TIMESTAMPS)

        stage = op("Min", number, graph.constant(_PROMPT_STEPS + 1, np.int64))
        rules = graph.constant(_rules(settings["suppress_tokens"]))
        scores = op("Add", scores, op("Gather", rules, stage))
        token = graph.cast(op("ArgMax", scores, axis=1, keepdims=0), np.int32)
        is_first = op("Equal", number, graph.constant(0, np.int64))
        is_given = op("And", is_first, op("Greater", asked, graph.constant(0, np.int32)))
        given = op("Add", asked, graph.constant(_FIRST_LANGUAGE - 1, np.int32))
        end = graph.constant(_END, np.int32)
        has_ended = op("Equal", previous, end)
        token = op("Where", has_ended, end, op("Where", is_given, given, token))

        counts = graph.cast(op("Not", has_ended), np.float32)
        best = op("ReduceMax", op("Softmax", scores), graph.constant([1], np.int64), keepdims=0)
        by_head = [
            op("Gather", attention[layer], graph.constant(head, np.int64), axis=1)
            for layer, head in np.reshape(settings["alignment_heads"], (-1, 2))
        ]
        aligning = op("Mul", op("Concat", *by_head, axis=1), graph.reshape(counts, -1, 1, 1))
        goes_on = graph.cast(op("Not", op("Equal", token, end)), np.int32)
        any_goes_on = graph.cast(op("ReduceMax", goes_on, keepdims=0), np.bool)
        gathered = [op("Identity", token), op("Mul", best, counts), aligning, special]
        return [any_goes_on, token, *cache, *gathered]

    def filled(value: str, *shape: int) -> str:
        batch = outer.op("Shape", asked)
        size = (
            outer.op("Concat", batch, outer.constant(shape, np.int64), axis=0) if shape else batch
        )
        return outer.op("Expand", value, size)

    start = filled(outer.constant(_START, np.int32))
    keys = filled(outer.constant(0), _HEADS, _HEAD_WIDTH, _STEPS)
    values = filled(outer.constant(0), _HEADS, _STEPS, _HEAD_WIDTH)
    cache = [(keys, np.float32), (values, np.float32)] * _LAYERS
    return outer.loop(_STEPS, [(start, np.int32), *cache], [np.int32, *[np.float32] * 3], step)


def _predict(
    decoder: _Whisper, token: str, number: str, cache: list[str], heard: Sequence[tuple[str, str]]
) -> tuple[str, list[str], list[str]]:
    """The next token's scores, the cache with this token in it, and each layer's attention.

    The cache has room for every step from the start, as TensorRT's loops cannot change a shape.
    """
    graph, op = decoder.graph, decoder.graph.op
    steps = graph.constant(np.arange(_STEPS), np.int64)
    slot = graph.cast(op("Equal", steps, number), np.float32)
    unwritten = op("Where", op("Greater", steps, number), graph.constant(_NEVER), graph.constant(0))
    embeddings = decoder.weight("embed_tokens.weight")
    position = op("Gather", decoder.weight("embed_positions.weight"), number)
    x = op("Add", op("Gather", embeddings, graph.reshape(token, -1, 1)), position)

    written, attention = [], []
    for index, (sound_keys, sound_values) in enumerate(heard):
        layer = f"layers.{index}"
        y = decoder.norm(x, f"{layer}.self_attn_layer_norm")
        query, key, value = (decoder.linear(y, f"{layer}.self_attn.{p}_proj") for p in "qkv")
        keys = op("Add", cache[2 * index], op("Mul", decoder.as_keys(key), slot))
        value = op("Mul", decoder.as_values(value), graph.reshape(slot, -1, 1))
        values = op("Add", cache[2 * index + 1], value)
        written += [keys, values]
        scores = op("Add", op("MatMul", decoder.as_queries(query), keys), unwritten)
        y = decoder.weighted_sum(op("Softmax", scores), values)
        x = op("Add", x, decoder.linear(y, f"{layer}.self_attn.out_proj"))

        y = decoder.norm(x, f"{layer}.encoder_attn_layer_norm")
        query = decoder.as_queries(decoder.linear(y, f"{layer}.encoder_attn.q_proj"))
        attention.append(op("Softmax", op("MatMul", query, sound_keys)))
        y = decoder.weighted_sum(attention[-1], sound_values)
        x = op("Add", x, decoder.linear(y, f"{layer}.encoder_attn.out_proj"))
        x = decoder.with_mlp(x, layer)
    x = graph.reshape(decoder.norm(x, "layer_norm"), 0, -1)
    return op("Gemm", x, embeddings, transB=1), written, attention


def _rules(suppressed: list[int]) -> npt.NDArray[np.float32]:
    """What to add to the scores at each step of the prompt, at the text's first, and after it."""
    rules = np.full((_PROMPT_STEPS + 2, _TOKENS), _NEVER, np.float32)
    rules[0, _FIRST_LANGUAGE : _FIRST_LANGUAGE + _LANGUAGES] = 0
    rules[1, _TRANSCRIBE] = rules[2, _NO_TIMESTAMPS] = 0
    rules[3, :_END] = rules[4, : _END + 1] = 0
    rules[3:, suppressed] = _NEVER  # Brackets, notes and the like, which describe sounds.
    return rules


def _alignment(graph: Graph, attention: str) -> str:
    """`[N, tokens, heads, 1500]` to how much each moment belongs to each token, from 0 to 1.

    It is the mean over heads of a token's standard score among the tokens of the text.
    """
    op, constant = graph.op, graph.constant
    tokens, heads, moments = (constant([axis], np.int64) for axis in (1, 2, 3))
    is_text = op("ReduceSum", attention, moments)  # Attention sums to 1, or after the end to 0.
    count = op("ReduceSum", is_text, tokens)

    def mean(x: str) -> str:
        return op("Div", op("ReduceSum", x, tokens), count)

    x = op("Mul", op("Sub", attention, mean(attention)), is_text)
    x = op("Div", x, op("Sqrt", op("Add", mean(op("Mul", x, x)), constant(1e-20))))
    x = op("Sub", op("ReduceMean", x, heads, keepdims=0), constant(_LOWEST_SCORE))
    x = op("Div", x, constant(_HIGHEST_SCORE - _LOWEST_SCORE))
    return op("Clip", x, constant(0), constant(1))


def _spellings(vocabulary: Mapping[str, int]) -> npt.NDArray[np.int32]:
    """The bytes of each token up to `_END`, padded with zeros. `_END` has none."""
    # The vocabulary writes a byte as its Latin-1 character, or if that is invisible, as one of
    # the characters after those.
    invisible = [b for b in range(256) if not chr(b).isprintable() or chr(b).isspace()]
    to_byte = dict(enumerate(invisible, 256))
    texts = {number: text for text, number in vocabulary.items() if number < _END}
    table = np.zeros((_END + 1, max(map(len, texts.values()))), np.int32)
    for number, text in texts.items():
        table[number, : len(text)] = list(text.translate(to_byte).encode("latin-1"))
    return table


def _part(graph: Graph, x: str, axis: int, start: int, end: int) -> str:
    return graph.op("Slice", x, *(graph.constant([n], np.int64) for n in (start, end, axis)))
