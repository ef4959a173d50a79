"""`tailslate migrate`."""

from tailslate_services.cli.service import service
from tailslate_services.settings.commands import MigrateSettings


def migrate(settings: MigrateSettings) -> None:
    """Bring the database's schema up to date."""
    with service(settings.logs):
        from tailslate_services.db.engine import Database
        from tailslate_services.db.migrate import migrate

        with Database(settings.database.url) as db:
            migrate(db)
