"""`models convert`, `check` and `use`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from tailslate_services.cli.models import command
from tailslate_services.cli.models.command import Csv, Name, SampleCount, Videos
from tailslate_services.cli.output.console import abort, printable, say
from tailslate_services.settings.models import ModelSettings

if TYPE_CHECKING:
    from tailslate_models.checking.gate import Finding
    from tailslate_models.model import Criterion, Precision
    from tailslate_models.store.record import Record


_Compare = Annotated[
    list[str] | None,
    typer.Option(
        metavar="OUTPUT=MEASURE[:LIMIT]",
        help="Judge an output by error, cosine, mask, top1 or same. May be repeated.",
    ),
]


def convert(
    name: Name,
    precision: Annotated[Literal["fp16", "int8"], typer.Option(show_default=False)],
    settings: ModelSettings,
    videos: Videos = None,
    csv: Csv = None,
    count: SampleCount = None,
    compare: _Compare = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Int8 in every layer, whatever it costs in accuracy.")
    ] = False,
    tensorrt: Annotated[
        bool, typer.Option("--tensorrt", help="Also build and check an engine for this GPU.")
    ] = False,
) -> None:
    """Convert a model to a lower precision. Given inputs, check it as well."""
    from tailslate.evaluation.samples import last_samples, store_samples
    from tailslate_models.precision import conversion
    from tailslate_models.tensorrt.gpu import find_gpu
    from tailslate_models.triton.install import find_triton
    from tailslate_models.triton.placement import PlacementChooser

    criteria, library = _parse_criteria(compare), settings.library()
    if tensorrt and not find_gpu():
        abort(
            "there is no GPU here, and an engine runs only where it was built. "
            "Leave out --tensorrt: each GPU replica builds its own"
        )
    record = command.fetch_record(library, name)
    if videos or csv or tensorrt or precision == "int8":
        samples: Path | None = store_samples(library, record, videos, csv, count)
    else:
        samples = last_samples(record)
    record = conversion.convert(library, record, precision, samples, criteria, plain)
    if not samples:
        say(f"Converted. Before it can be served, run: tailslate models check {name}")
        return
    findings = conversion.check(library, record, precision, samples, {})
    if not _print_check(record, precision, findings):
        raise typer.Exit(1)
    if tensorrt:
        model = conversion.in_precision(library.ensure_record(name), precision)
        cache = library.cache_dir
        placement = PlacementChooser(cache, find_gpu()).engine(model, find_triton(cache))
        say(f"It has passed as {placement} too. The engine is in {cache / 'engines'}.")


def check(
    name: Name,
    settings: ModelSettings,
    precision: Annotated[
        Literal["fp16", "int8"] | None, typer.Option(help="Default: every conversion.")
    ] = None,
    videos: Videos = None,
    csv: Csv = None,
    count: SampleCount = None,
    compare: _Compare = None,
) -> None:
    """Compare a model's conversions with its original. Exits with 1 if one fails."""
    from tailslate.evaluation.samples import store_samples
    from tailslate_models.precision import conversion

    criteria, library = _parse_criteria(compare), settings.library()
    record = command.fetch_record(library, name)
    precisions: list[Precision] = [precision] if precision else list(record.current_conversions())
    if not precisions:
        abort(f"{name} has no conversion to check; run: tailslate models convert")
    samples = store_samples(library, record, videos, csv, count)
    passed = [
        _print_check(record, each, conversion.check(library, record, each, samples, criteria))
        for each in precisions
    ]
    raise typer.Exit(0 if all(passed) else 1)


def use(
    name: Name,
    precision: Annotated[Literal["fp32", "fp16", "int8"], typer.Option(show_default=False)],
    settings: ModelSettings,
) -> None:
    """Serve a precision that has passed its check, as the model's next version."""
    from tailslate_models.precision import conversion

    library = settings.library()
    record = command.fetch_record(library, name)
    command.print_new_version(conversion.use(library, record, precision))


def _print_check(record: "Record", precision: "Precision", findings: list["Finding"]) -> bool:
    """Print a check's findings and what to do next, and return whether it passed."""
    passed, name = all(finding.passed for finding in findings), record.current.id.name
    print(f"{name} in {precision}: {'passed on the CPU' if passed else 'FAILED'}")
    for finding in findings:
        print(printable(f"  {finding}"))
        for label, score in finding.worst:
            print(printable(f"    {score:.4f}  {label}"))
    if passed:
        say(f"To serve it: tailslate models use {name} --precision {precision}")
    elif record.current.precision == precision:
        say(f"It is being served. To stop: tailslate models use {name} --precision fp32", "yellow")
    return passed


def _parse_criteria(texts: list[str] | None) -> dict[str, "Criterion"]:
    from pydantic import TypeAdapter

    from tailslate_models.model import Criterion, Measure

    criteria = {}
    for text in texts or ():
        output, _, rule = text.rpartition("=")
        measure, _, limit = rule.partition(":")
        try:
            fields = {"measure": measure, "limit": limit or None}
            criterion = TypeAdapter(Criterion).validate_python(fields)
            if not (output and 0 <= (criterion.limit or 0) <= 1):
                raise ValueError(text)
        except ValueError:
            form = f"OUTPUT={'|'.join(get_args(Measure))}[:LIMIT], with a limit from 0 to 1"
            raise typer.BadParameter(
                f"needs {form}, not {text!r}", param_hint="--compare"
            ) from None
        criteria[output] = criterion
    return criteria
