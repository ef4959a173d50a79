"""`tailslate api`."""

from tailslate_services.cli.service import announce, check_triton, service
from tailslate_services.settings.commands import ApiSettings


def api(settings: ApiSettings) -> None:
    """Run the REST API, which also relays events and recovers dead workers' tasks."""
    with service(settings.logs):
        from tailslate_services.api.app import listen, serve
        from tailslate_services.api.platform import Platform
        from tailslate_services.db.migrate import open_database

        check_triton(settings.inference)
        with (
            listen(settings.access) as listener,
            open_database(settings.database.url, migrate_first=settings.migrate) as db,
        ):
            serve(Platform(settings, db), listener, announce)
