"""`tailslate worker`."""

from tailslate_services.cli.service import check_worker, service
from tailslate_services.settings.commands import StandaloneWorkerSettings


def worker(settings: StandaloneWorkerSettings) -> None:
    """Run one worker. It does one task at a time, so run one for each core."""
    with service(settings.worker.logs):
        from prometheus_client import start_http_server

        from tailslate_services.worker.service import work

        check_worker(settings.worker)
        if settings.worker_metrics_port is not None:
            start_http_server(settings.worker_metrics_port, settings.worker_metrics_host)
        work(settings.worker)
