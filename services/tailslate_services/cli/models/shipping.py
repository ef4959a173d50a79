"""`models pull`, `publish`, `serve` and `package`: how models get to where they run."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tailslate_services.cli.models.command import fetch_models
from tailslate_services.cli.output.console import abort, say
from tailslate_services.settings.commands import PackageSettings, ReplicaSettings
from tailslate_services.settings.models import PublishSettings

if TYPE_CHECKING:
    from tailslate_models.triton.server import TritonServer


_Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="[NAME]...", help="Default: all but speech_recognition."),
]


def pull(
    settings: PublishSettings,
    names: _Names = None,
    with_triton: Annotated[
        bool, typer.Option("--with-triton", help="Also set up the local Triton.")
    ] = False,
) -> None:
    """Download the built-in models, and any published versions, ahead of their first use."""
    from tailslate_models.builtin.catalog import standard_models
    from tailslate_models.store import remote
    from tailslate_models.triton.install import find_triton
    from tailslate_services.sources.remote_store import BucketStore

    library, location = settings.models.library(), settings.published_models
    pulled = []
    if location:
        pulled = remote.pull(BucketStore(location, settings.s3), library.store)
    for model in fetch_models(library, names or [*standard_models(), *pulled]):
        print(model.id.served_name)
    if with_triton:
        find_triton(library.cache_dir)


def publish(settings: PublishSettings) -> None:
    """Upload this machine's new versions to where running replicas look for them."""
    from tailslate_models.store import remote
    from tailslate_services.sources.remote_store import BucketStore

    library, location = settings.models.library(), settings.published_models
    if not location:
        abort("say where to, with --published-models")
    names = remote.publish(library.store, BucketStore(location, settings.s3))
    for model in fetch_models(library, names):
        print(model.id.served_name)
    if not names:
        say("Everything is published already.")


def serve(
    settings: ReplicaSettings,
    flags: Annotated[
        list[str] | None, typer.Argument(metavar="[-- FLAG...]", help="For tritonserver.")
    ] = None,
) -> None:
    """Run a replica: prepare the models for this machine, start Triton, and load new versions."""
    from tailslate_models.tensorrt.gpu import find_gpu
    from tailslate_services.replica.service import ReplicaService

    with until_stopped():
        gpu = find_gpu()
        say(f"GPU: {gpu.name}, compute capability {gpu.capability}" if gpu else "GPU: none")
        run_triton(ReplicaService(settings, gpu, flags or ()))


def package(
    settings: PackageSettings,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FOLDER|s3://BUCKET/PREFIX", show_default=False)
    ],
    names: _Names = None,
    target: Annotated[Literal["cpu", "gpu", "sagemaker", "sagemaker-gpu"], typer.Option()] = "cpu",
    tensorrt: Annotated[
        bool, typer.Option("--tensorrt", help="Include engines, built and checked on this GPU.")
    ] = False,
) -> None:
    """Write a model repository for another Triton, or model.tar.gz for SageMaker."""
    from functools import partial

    from tailslate_models.builtin.catalog import is_optional
    from tailslate_models.tensorrt.gpu import find_gpu
    from tailslate_models.triton.install import find_triton
    from tailslate_models.triton.package import package
    from tailslate_models.triton.placement import PlacementChooser
    from tailslate_services.sources.remote_store import BucketStore

    library = settings.models.library()
    destination = BucketStore(output, settings.s3) if "://" in output else Path(output)
    models = fetch_models(library, names or [n for n in library.names() if not is_optional(n)])
    build_engine = None
    if tensorrt:
        placer = PlacementChooser(library.cache_dir, find_gpu())
        build_engine = partial(placer.engine, installation=find_triton(library.cache_dir))
    environment = package(destination, models, target, build_engine)
    say(f"Wrote {output}." + (" Give the container these variables:" if environment else ""))
    variables = [f"{name}={value}" for name, value in environment.items()]
    print(*(variables or [model.id.served_name for model in models]), sep="\n")


@contextmanager
def until_stopped() -> Iterator[None]:
    """SIGTERM and Ctrl-C end the command with success."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


def run_triton(server: "TritonServer") -> None:
    """Start the server, print its gRPC address, and wait for it to end."""
    with server:
        say(f"Triton is ready: HTTP at {server.http_url}, metrics at {server.metrics_url}")
        print(server.address, flush=True)
        if status := server.wait():
            abort(f"Triton stopped by itself, with status {status}")
