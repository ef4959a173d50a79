import pytest
from tritonclient import grpc

from tailslate_models import fetch, tuned_throughput
from tailslate_models.tuning.choice import Constraints, Measurement, rank, to_relax
from tests.models.users import models
from tests.servers.triton import replica

CALM = Measurement("fp32", 1, 8, 1, items_per_s=10, p99_ms=50, memory_mb=200)
BUSY = Measurement("fp32", 1, 8, 8, items_per_s=14, p99_ms=400, memory_mb=300)
LARGE = Measurement("fp32", 2, 8, 2, items_per_s=20, p99_ms=90, memory_mb=500)
MEASURED = [CALM, BUSY, LARGE]


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        (Constraints(), [LARGE, BUSY]),
        (Constraints(max_p99_ms=90), [LARGE, CALM]),
        (Constraints(max_memory_mb=400), [BUSY]),
        (Constraints(min_throughput=15), [LARGE]),
    ],
)
def test_each_configuration_ranks_by_its_fastest_measurement_within_limits(limits, expected):
    assert rank(MEASURED, limits) == expected


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        (Constraints(max_p99_ms=10, max_memory_mb=900), {"max_p99_ms": 50}),
        (Constraints(max_p99_ms=10, min_throughput=12), {"max_p99_ms": 90}),
        (
            Constraints(min_throughput=15, max_memory_mb=400),
            {"min_throughput": 14, "max_memory_mb": 500},
        ),
    ],
)
def test_when_nothing_fits_the_limit_that_binds_is_named_with_what_would_do(limits, expected):
    assert not rank(MEASURED, limits)
    assert to_relax(MEASURED, limits) == expected


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_model_analyzer_tunes_text_detection_and_the_winner_loads(tmp_path, sample):
    name = "text_detection"
    models("convert", name, "--precision", "fp16", "--video", sample, "--samples", 10)
    tune = ("tune", name, "--batch-sizes", 4, "--concurrency", "1,4", "--report", tmp_path)
    tune += ("--requests", 8, "--stability", 90)
    first = models(*tune, "--afresh")
    _, *top, default = (line.split() for line in first.stdout.splitlines())
    assert [row[0] for row in top] == ["1", "2", "3"]
    assert default[:4] == ["default", "fp32", "1", "8"]
    assert "Profiling fp16" in first.stderr
    assert list(tmp_path.glob("plots/**/throughput_v_latency.png"))
    assert list(tmp_path.glob("reports/**/result_summary.*"))

    refused = models(*tune, "--max-memory-mb", 10, "--max-p99-ms", 1e6, status=1)
    assert "no configuration fits: --max-memory-mb binds" in refused.stderr
    applied = models(*tune, "--min-throughput", 0.1, "--apply")
    assert "Profiling" not in refused.stderr + applied.stderr

    _, precision, instances, batch, _, items_per_s, *_ = top[0]
    model = fetch(name)
    assert (model.precision, tuned_throughput(name)) == (precision, float(items_per_s))
    with replica([model]) as triton, grpc.InferenceServerClient(triton.address) as client:
        config = client.get_model_config(model.id.served_name).config
    assert (config.instance_group[0].count, config.max_batch_size) == (int(instances), int(batch))
