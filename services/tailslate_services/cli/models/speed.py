"""`models bench` and `tune`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.models import command
from tailslate_services.cli.models.command import Name, cache_dir, current, numbers, print_table
from tailslate_services.cli.models.inputs import Count, Csv, Videos, kept_samples
from tailslate_services.cli.output.console import say
from tailslate_services.settings.models import ModelSettings

if TYPE_CHECKING:
    from tailslate_models.tuning.choice import Measurement

app = typer.Typer()

_Concurrency = Annotated[str, typer.Option(metavar="N,...", help="Requests in flight.")]
_Batch = Annotated[int, typer.Option(min=1, metavar="N", help="Items in each request.")]
_Requests = Annotated[int, typer.Option(min=1, metavar="N", help="Requests in each timed window.")]
_Stability = Annotated[
    int, typer.Option(min=1, metavar="PERCENT", help="How closely three windows must agree.")
]


@app.command()
@with_settings
def bench(
    name: Name,
    settings: ModelSettings,
    videos: Videos = None,
    csv: Csv = None,
    count: Count = None,
    # Not the `triton` setting: a load test should not reach production by way of a variable.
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
    from contextlib import ExitStack

    from tailslate_models.checking.samples import Samples
    from tailslate_models.tensorrt.gpu import find_gpu
    from tailslate_models.triton.install import find_triton
    from tailslate_models.triton.placer import Placer, serving
    from tailslate_models.tuning.bench import Load, bench

    load = Load(batch, numbers(concurrency, "--concurrency", command.count), requests, stability)
    store, cache = settings.library().store, cache_dir(settings)
    with command.reporting(), ExitStack() as stack:
        record = store.adopt(model := current(name, settings))
        samples = Samples.load(kept_samples(store, record, settings, videos, csv, count))
        if not on:
            placer, installation = Placer(cache, find_gpu()), find_triton(cache)
            placements = {part: placer(part, installation) for part in model.parts()}
            on = stack.enter_context(serving(placements, cache)).address
        speeds = bench(model, samples, on, load, cache)
    print_table(
        ("concurrency", "items/s", "p50 ms", "p99 ms"),
        [
            (s.concurrency, *(f"{n:.1f}" for n in (s.items_per_s, s.p50_ms, s.p99_ms)))
            for s in speeds
        ],
    )


@app.command()
@with_settings
def tune(
    name: Name,
    settings: ModelSettings,
    videos: Videos = None,
    csv: Csv = None,
    count: Count = None,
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
    from dataclasses import replace

    from tailslate_models import ModelError
    from tailslate_models.precision.conversion import servable
    from tailslate_models.tensorrt.gpu import find_gpu
    from tailslate_models.triton.install import find_triton
    from tailslate_models.triton.placer import Placer
    from tailslate_models.tuning import choice
    from tailslate_models.tuning.bench import Load
    from tailslate_models.tuning.sweep import Space, sweep

    space = Space(
        numbers(instances, "--instances", command.count),
        numbers(batch_sizes, "--batch-sizes", command.count) if batch_sizes else (),
        Load(batch, numbers(concurrency, "--concurrency", command.count), requests, stability),
    )
    limits = choice.Limits(max_p99_ms, min_throughput, max_memory_mb)
    store, cache, report = (
        settings.library().store,
        cache_dir(settings),
        report or Path(f"{name}-tuning"),
    )
    with command.reporting():
        record = store.adopt(current(name, settings))
        if record.current.steps:
            raise ModelError(f"{name} is an ensemble; tune its models, then add it again")
        samples = kept_samples(store, record, settings, videos, csv, count)
        models = {model.precision: model for model in servable(record)}
        placer, installation = Placer(cache, find_gpu()), find_triton(cache)
        placements = {model: placer(model, installation) for model in models.values()}
        measured = sweep(
            placements, samples, space, limits, cache_dir=cache, report=report, afresh=afresh
        )

        top = choice.rank(measured, limits)[:3]
        usual = [
            m for m in measured if m.configuration == ("fp32", 1, record.original.max_batch_size)
        ]
        default = choice.rank(usual, limits) or choice.rank(usual, choice.Limits())
        _print_choices([*enumerate(top, 1), *(("default", each) for each in default)])
        say(f"The report, with its plots, is in {report / 'reports'}.")
        if not top:
            needs = choice.binding(measured, limits).items()
            advice = "; ".join(
                f"--{k.replace('_', '-')} binds, the best being {v:g}" for k, v in needs
            )
            raise ModelError(f"no configuration fits: {advice}")
        if apply:
            best = top[0]
            winner = replace(
                models[best.precision], instances=best.instances, max_batch_size=best.max_batch_size
            )
            note = f"tuned to {best.items_per_s:g} items/s"
            command.announce(store.append(winner, note, best.items_per_s))


def _print_choices(rows: list[tuple[object, "Measurement"]]) -> None:
    from dataclasses import astuple

    header = (
        "",
        "precision",
        "instances",
        "batch",
        "concurrency",
        "items/s",
        "p99 ms",
        "memory MB",
    )
    print_table(header, [(label, *astuple(measured)) for label, measured in rows])
