"""`models bench` and `tune`."""

from dataclasses import astuple
from pathlib import Path
from typing import Annotated

import typer

from tailslate_services.cli.models import command
from tailslate_services.cli.models.command import Csv, Name, SampleCount, Videos, parse_counts
from tailslate_services.cli.output.console import abort, say
from tailslate_services.cli.output.tables import print_table
from tailslate_services.settings.models import ModelSettings

_COLUMNS = ("precision", "instances", "batch", "concurrency", "items/s", "p99 ms", "memory MB")

_Concurrency = Annotated[str, typer.Option(metavar="N,...", help="Requests in flight.")]
_Batch = Annotated[int, typer.Option(min=1, metavar="N", help="Items in each request.")]
_Requests = Annotated[int, typer.Option(min=1, metavar="N", help="Requests in each timed window.")]
_Stability = Annotated[
    int, typer.Option(min=1, metavar="PERCENT", help="How closely three windows must agree.")
]


def bench(
    name: Name,
    settings: ModelSettings,
    videos: Videos = None,
    csv: Csv = None,
    count: SampleCount = None,
    # Not the `triton` setting: an environment variable must not aim a load test at production.
    on: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="Load this Triton, and not one started here."),
    ] = None,
    concurrency: _Concurrency = "1,4,16",
    batch: _Batch = 1,
    requests: _Requests = 50,
    stability: _Stability = 20,
) -> None:
    """Measure a model's throughput and latency with NVIDIA's perf_analyzer."""
    from tailslate.evaluation.samples import store_samples
    from tailslate_models.tuning.bench import Workload, bench

    workload = Workload(batch, parse_counts(concurrency, "--concurrency"), requests, stability)
    library = settings.library()
    record = command.fetch_record(library, name)
    samples = store_samples(library, record, videos, csv, count)
    results = bench(library, record.current, samples, workload, on)
    rows = [(n, *(f"{value:.1f}" for value in values)) for n, *values in map(astuple, results)]
    print_table(("concurrency", "items/s", "p50 ms", "p99 ms"), rows)


def tune(
    name: Name,
    settings: ModelSettings,
    videos: Videos = None,
    csv: Csv = None,
    count: SampleCount = None,
    max_p99_ms: Annotated[float | None, typer.Option(min=0, metavar="N")] = None,
    min_throughput: Annotated[
        float | None, typer.Option(min=0, metavar="N", help="In items a second.")
    ] = None,
    max_memory_mb: Annotated[
        float | None, typer.Option(min=0, metavar="N", help="Of the GPU, or else of the CPU.")
    ] = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Make the winner the model's next version.")
    ] = False,
    instances: Annotated[str, typer.Option(metavar="N,...", help="Copies of the model.")] = "1,2",
    batch_sizes: Annotated[
        str | None,
        typer.Option(metavar="N,...", help="Largest dynamic batches. Default: around the model's."),
    ] = None,
    concurrency: _Concurrency = "1,4,16",
    batch: _Batch = 1,
    requests: _Requests = 50,
    stability: _Stability = 20,
    report: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Default: NAME-tuning, here.")
    ] = None,
    afresh: Annotated[bool, typer.Option("--afresh", help="Ignore earlier measurements.")] = False,
) -> None:
    """Find the fastest configuration within limits, with NVIDIA's Model Analyzer."""
    from tailslate.evaluation.samples import store_samples
    from tailslate_models.tuning import choice, sweep
    from tailslate_models.tuning.bench import Workload

    space = sweep.SearchSpace(
        parse_counts(instances, "--instances"),
        parse_counts(batch_sizes, "--batch-sizes") if batch_sizes else (),
        Workload(batch, parse_counts(concurrency, "--concurrency"), requests, stability),
    )
    constraints = choice.Constraints(max_p99_ms, min_throughput, max_memory_mb)
    library, report = settings.library(), report or Path(f"{name}-tuning")
    record = command.fetch_record(library, name)
    models = sweep.tunable(record)
    samples = store_samples(library, record, videos, csv, count)
    measured = sweep.sweep(library, models, samples, space, constraints, report, afresh)

    top = choice.rank(measured, constraints)[:3]
    default = choice.untuned(measured, constraints, record.original)
    rows = [*enumerate(top, 1), *(("default", each) for each in default)]
    print_table(("", *_COLUMNS), [(label, *astuple(each)) for label, each in rows])
    say(f"The report, with its plots, is in {report / 'reports'}.")
    if not top:
        advice = "; ".join(
            f"--{flag.replace('_', '-')} binds, the best being {value:g}"
            for flag, value in choice.to_relax(measured, constraints).items()
        )
        abort(f"no configuration fits: {advice}")
    if apply:
        command.print_new_version(sweep.apply(library, models[top[0].precision], top[0]))
