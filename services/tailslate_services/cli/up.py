"""`tailslate up`."""

from tailslate_services.cli.service import announce, check_worker, service
from tailslate_services.settings.commands import UpSettings


def up(settings: UpSettings) -> None:
    """Run the whole platform on this machine: the API, workers and Triton."""
    with service(settings.api.logs):
        from tailslate_services.api.app import listen, serve
        from tailslate_services.db.migrate import open_database
        from tailslate_services.up.lock import sole_use_of
        from tailslate_services.up.supervisor import Supervisor

        check_worker(settings.worker)
        with (
            sole_use_of(settings.api.database.data_dir),
            listen(settings.api.access) as listener,
            open_database(settings.api.database.url, migrate_first=settings.api.migrate) as db,
            Supervisor(settings, db) as supervisor,
        ):
            serve(supervisor.platform, listener, announce)
