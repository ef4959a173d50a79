"""`models pull`, `publish`, `serve` and `package`: how models get to where they run."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from pydantic import NonNegativeFloat, PositiveFloat

from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.models.command import cache_dir, current, reporting
from tailslate_services.cli.output.console import say
from tailslate_services.cli.triton import TritonSettings
from tailslate_services.settings.loading import Flag, ModelSettings
from tailslate_services.settings.sources import S3Settings

if TYPE_CHECKING:
    from tailslate_models import Model
    from tailslate_models.store.remote import Shelf

app = typer.Typer()

_Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: all.")]


class PackageSettings(ModelSettings, S3Settings):
    pass


class PublishSettings(ModelSettings, S3Settings):
    published_models: Annotated[str | None, Flag(metavar="FOLDER|s3://BUCKET/PREFIX")] = None
    """Where `models publish` puts new versions, and replicas look for them."""


class ServeSettings(PublishSettings, TritonSettings):
    triton_host: Annotated[str, Flag(metavar="IP")] = "127.0.0.1"
    """The address to listen on. In a container, 0.0.0.0."""
    tensorrt: bool = True
    """On a GPU, serve TensorRT engines where they build and pass their check."""
    follow_interval_s: PositiveFloat = 10
    """How often to look for new versions."""
    keep_versions_hours: NonNegativeFloat = 24
    """How long a replaced version is still served, for the jobs that began on it."""


@app.command()
@with_settings
def pull(
    settings: PublishSettings,
    names: _Names = None,
    with_triton: Annotated[
        bool, typer.Option("--with-triton", help="Also set up the local Triton.")
    ] = False,
) -> None:
    """Download the built-in models, and any published versions, ahead of their first use."""
    from tailslate_models import CATALOG
    from tailslate_models.store import remote as shelf
    from tailslate_models.store.folder import Store
    from tailslate_models.triton.install import find_triton

    with reporting():
        pulled = []
        if settings.published_models:
            pulled = shelf.pull(_shelf(settings.published_models, settings), Store())
        for name in dict.fromkeys(names or [*CATALOG, *pulled]):
            print(current(name, settings).id.served_name)
        if with_triton:
            find_triton(cache_dir(settings))


@app.command()
@with_settings
def publish(settings: PublishSettings) -> None:
    """Put this machine's new versions where running replicas find them."""
    from tailslate_models import ModelError
    from tailslate_models.store import remote as shelf
    from tailslate_models.store.folder import Store

    with reporting():
        if not settings.published_models:
            raise ModelError("say where to, with --published-models")
        names = shelf.publish(Store(), _shelf(settings.published_models, settings))
        for name in names:
            print(current(name, settings).id.served_name)
    if not names:
        say("Everything is published already.")


@app.command()
@with_settings
def serve(
    settings: ServeSettings,
    flags: Annotated[
        list[str] | None, typer.Argument(metavar="[-- FLAG...]", help="For tritonserver.")
    ] = None,
) -> None:
    """Be a replica: prepare the models for this machine, run Triton, and follow new versions."""
    from tailslate_models import CATALOG, ModelError, fetch
    from tailslate_models.store import remote as shelf
    from tailslate_models.store.folder import Store
    from tailslate_models.tensorrt.gpu import find_gpu
    from tailslate_models.triton.following import FollowingTriton
    from tailslate_models.triton.placer import Placer
    from tailslate_models.triton.repository import on_cpu

    store, cache, names = Store(), cache_dir(settings), settings.models or list(CATALOG)
    problem = None

    def wanted() -> list["Model"]:
        nonlocal problem
        # What is here already is worth serving, whatever is wrong with the bucket.
        try:
            if published:
                shelf.pull(published, store)
            problem = None
        except ModelError as error:
            if problem != str(error):
                say(f"cannot get new versions: {error}", "yellow")
            problem = str(error)
        stored = store.served(names, settings.keep_versions_hours * 3600)
        stored = [model for model in stored if model.id.name in names or not settings.models]
        others = set(names) - {model.id.name for model in stored}
        return stored + [fetch(n, cache_dir=cache, models_dir=settings.models_dir) for n in others]

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with reporting():
        location = settings.published_models
        published = _shelf(location, settings) if location else None
        gpu = find_gpu()
        say(f"GPU: {gpu.name}, compute capability {gpu.capability}" if gpu else "GPU: none")
        cpu = on_cpu(settings.instances, settings.threads)
        try:
            with FollowingTriton(
                wanted,
                Placer(cache, gpu, cpu=cpu, tensorrt=settings.tensorrt, shelf=published),
                interval_s=settings.follow_interval_s,
                cache_dir=cache,
                host=settings.triton_host,
                grpc_port=settings.grpc_port,
                http_port=settings.http_port,
                metrics_port=settings.metrics_port,
                flags=flags or (),
                echo=True,
            ) as server:
                say(f"Triton is ready: HTTP at {server.http_url}, metrics at {server.metrics_url}")
                print(server.address, flush=True)
                status = server.wait()
        except KeyboardInterrupt:
            return
        if status:
            raise ModelError(f"Triton stopped by itself, with status {status}")


@app.command()
@with_settings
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
    import shutil
    import tempfile
    from functools import partial

    from tailslate_models import CATALOG, ModelError
    from tailslate_models.store.folder import Store
    from tailslate_models.tensorrt.gpu import find_gpu
    from tailslate_models.triton.install import find_triton
    from tailslate_models.triton.package import package
    from tailslate_models.triton.placer import Placer

    cache = cache_dir(settings)
    with reporting(), tempfile.TemporaryDirectory() as scratch:
        bucket = _shelf(output, settings) if "://" in output else None
        models = [
            current(n, settings) for n in dict.fromkeys(names or [*CATALOG, *Store().names()])
        ]
        engine = None
        if tensorrt:
            engine = partial(Placer(cache, find_gpu()).engine, installation=find_triton(cache))
        environment = package(Path(scratch), models, target, engine)
        # Configs go last, so that a Triton that polls finds each model's files there.
        files = [path for path in Path(scratch).rglob("*") if path.is_file()]
        for file in sorted(files, key=lambda path: path.name == "config.pbtxt"):
            key = file.relative_to(scratch).as_posix()
            try:
                if bucket:
                    bucket.put(key, file.read_bytes())
                else:
                    Path(output, key).parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(file, Path(output, key))
            except OSError as error:
                raise ModelError(f"cannot write to {output}: {error.strerror}") from error
    say(f"Wrote {output}." + (" Give the container these variables:" if environment else ""))
    variables = [f"{name}={value}" for name, value in environment.items()]
    print(*(variables or [model.id.served_name for model in models]), sep="\n")


def _shelf(location: str, settings: S3Settings) -> "Shelf":
    from tailslate_models import ModelError

    try:
        from tailslate_services.sources.remote_store import StorageShelf
    except ModuleNotFoundError as error:
        raise ModelError(f"{location} needs: pip install 'tailslate[server]'") from error
    return StorageShelf(location, settings)
