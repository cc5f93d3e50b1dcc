"""Moves an installation from SQLite to PostgreSQL. Its index, keys and sign-ins stay as they are."""

from pathlib import Path

from shared.backup import archive, copying, settings_file
from shared.errors import BoleError
from shared.i18n import _
from shared.progress import Progress, no_progress
from shared.settings import Settings
from shared.store import occupancy
from shared.store.database import Database


def move(settings: Settings, url: str, progress: Progress = no_progress) -> Path:
    """Returns what the SQLite file is now called."""
    if not url.startswith(("postgresql", "postgres:")):
        raise BoleError(_("Name the new database as postgresql://user:password@host/name."))
    with (
        occupancy.alone(settings.home),
        _embedded(settings) as old,
        Database(settings.model_copy(update={"database_url": url}), passive=True) as new,
    ):
        if not old.file or not old.file.exists():
            raise BoleError(_("There is no SQLite database to move in {folder}.", folder=settings.home))
        old.migrate()
        new.migrate()
        with old.read() as source, new.write() as target:
            occupancy.refuse_if_connected(target)
            if copying.holds_data(target):
                raise BoleError(_("{place} holds data already. Name an empty database.", place=new.place))
            with progress(_("Copying the database"), sum(copying.count_rows(source).values())) as advance:
                copying.replace_all(source, target, advance)
        with old.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        try:
            settings_file.set_value(settings.home / archive.SETTINGS, "database_url", url)
            # So that no process goes on with it by mistake.
            return old.file.rename(old.file.with_name(f"{old.file.name}.moved"))
        except OSError as error:
            raise BoleError(
                _("The data is copied, but database_url must be set by hand: {cause}", cause=error)
            ) from error


def _embedded(settings: Settings) -> Database:
    """The operator may have pointed `database_url` at the new place already."""
    is_sqlite = (settings.database_url or "").startswith("sqlite")
    return Database(
        settings if is_sqlite else settings.model_copy(update={"database_url": None}), passive=True
    )
