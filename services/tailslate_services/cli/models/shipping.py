"""`models pull`, `publish`, `serve` and `package`: how models get to where they run."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.models.command import cache_dir, current, reporting
from tailslate_services.cli.output.console import say
from tailslate_services.settings.commands import PackageSettings, PublishSettings, ReplicaSettings
from tailslate_services.settings.sources import S3Settings

if TYPE_CHECKING:
    from tailslate_models import Model
    from tailslate_models.store.remote import RemoteStore

app = typer.Typer()

_Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: all.")]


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
    from tailslate_models.store import remote
    from tailslate_models.triton.install import find_triton

    with reporting():
        pulled = []
        if settings.publishing.published_models:
            pulled = remote.pull(
                _remote_store(settings.publishing.published_models, settings.publishing.s3),
                settings.models.library().store,
            )
        for name in dict.fromkeys(names or [*CATALOG, *pulled]):
            print(current(name, settings.models).id.served_name)
        if with_triton:
            find_triton(cache_dir(settings.models))


@app.command()
@with_settings
def publish(settings: PublishSettings) -> None:
    """Put this machine's new versions where running replicas find them."""
    from tailslate_models import ModelError
    from tailslate_models.store import remote

    with reporting():
        if not settings.publishing.published_models:
            raise ModelError("say where to, with --published-models")
        names = remote.publish(
            settings.models.library().store,
            _remote_store(settings.publishing.published_models, settings.publishing.s3),
        )
        for name in names:
            print(current(name, settings.models).id.served_name)
    if not names:
        say("Everything is published already.")


@app.command()
@with_settings
def serve(
    settings: ReplicaSettings,
    flags: Annotated[
        list[str] | None, typer.Argument(metavar="[-- FLAG...]", help="For tritonserver.")
    ] = None,
) -> None:
    """Be a replica: prepare the models for this machine, run Triton, and follow new versions."""
    from tailslate_models import CATALOG, ModelError, fetch
    from tailslate_models.store import remote
    from tailslate_models.tensorrt.gpu import find_gpu
    from tailslate_models.triton.following import FollowingTriton
    from tailslate_models.triton.placer import Placer
    from tailslate_models.triton.repository import on_cpu

    store, cache, names = (
        settings.models.library().store,
        cache_dir(settings.models),
        settings.server.models or list(CATALOG),
    )
    problem = None

    def wanted() -> list["Model"]:
        nonlocal problem
        # What is here already is worth serving, whatever is wrong with the bucket.
        try:
            if published:
                remote.pull(published, store)
            problem = None
        except ModelError as error:
            if problem != str(error):
                say(f"cannot get new versions: {error}", "yellow")
            problem = str(error)
        stored = store.served(names, settings.keep_versions_hours * 3600)
        stored = [model for model in stored if model.id.name in names or not settings.server.models]
        others = set(names) - {model.id.name for model in stored}
        return stored + [
            fetch(n, cache_dir=cache, models_dir=settings.models.models_dir) for n in others
        ]

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with reporting():
        location = settings.publishing.published_models
        published = _remote_store(location, settings.publishing.s3) if location else None
        gpu = find_gpu()
        say(f"GPU: {gpu.name}, compute capability {gpu.capability}" if gpu else "GPU: none")
        cpu = on_cpu(settings.server.instances, settings.server.threads)
        try:
            with FollowingTriton(
                wanted,
                Placer(cache, gpu, cpu=cpu, tensorrt=settings.tensorrt, remote=published),
                interval_s=settings.follow_interval_s,
                cache_dir=cache,
                host=settings.triton_host,
                grpc_port=settings.server.grpc_port,
                http_port=settings.server.http_port,
                metrics_port=settings.server.metrics_port,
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
    from tailslate_models.tensorrt.gpu import find_gpu
    from tailslate_models.triton.install import find_triton
    from tailslate_models.triton.package import package
    from tailslate_models.triton.placer import Placer

    cache = cache_dir(settings.models)
    with reporting(), tempfile.TemporaryDirectory() as scratch:
        bucket = _remote_store(output, settings.s3) if "://" in output else None
        models = [
            current(n, settings.models)
            for n in dict.fromkeys(names or [*CATALOG, *settings.models.library().store.names()])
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


def _remote_store(location: str, settings: S3Settings) -> "RemoteStore":
    from tailslate_models import ModelError

    try:
        from tailslate_services.sources.remote_store import BucketStore
    except ModuleNotFoundError as error:
        raise ModelError(f"{location} needs: pip install 'tailslate[server]'") from error
    return BucketStore(location, settings)
