from dataclasses import replace

import pytest
from google.protobuf import text_format
from tritonclient.grpc import model_config_pb2 as pb

from tailslate_models import ModelError, TensorSpec, fetch, write_repository
from tests.servers.triton import toy_model


def config(folder, model):
    text = (folder / model.id.served_name / "config.pbtxt").read_text()
    return text_format.Parse(text, pb.ModelConfig())


def test_a_config_batches_warms_up_and_sets_instances(tmp_path):
    model = fetch("text_detection")
    write_repository(tmp_path, [model], instances=3, threads=2)
    parsed = config(tmp_path, model)
    assert (parsed.name, parsed.max_batch_size) == (model.id.served_name, 8)
    assert (parsed.input[0].data_type, parsed.input[0].dims) == (pb.TYPE_UINT8, [-1, -1, 3])
    assert parsed.HasField("dynamic_batching")
    assert parsed.instance_group[0].count == 3
    assert parsed.parameters["intra_op_thread_count"].string_value == "2"
    assert parsed.model_warmup[0].inputs["pixels"].dims == [384, 640, 3]


def test_a_model_of_unknown_shape_is_served_cold(tmp_path):
    model = replace(toy_model(tmp_path), inputs=(TensorSpec("x", "float32", (-1,)),))
    write_repository(tmp_path, [model])
    assert not config(tmp_path, model).model_warmup


def test_a_repository_can_be_rewritten_and_outlives_the_cache(tmp_path):
    model = toy_model(tmp_path / "cache")
    content = model.path.read_bytes()
    write_repository(tmp_path, [model], instances=1)
    write_repository(tmp_path, [model], instances=2)
    model.path.unlink()
    assert config(tmp_path, model).instance_group[0].count == 2
    assert (tmp_path / model.id.served_name / "1" / "model.onnx").read_bytes() == content


@pytest.mark.parametrize("option", ["instances", "threads"])
def test_counts_must_be_positive(tmp_path, option):
    with pytest.raises(ModelError, match=f"{option} must be at least 1, not 0"):
        write_repository(tmp_path, [], **{option: 0})
