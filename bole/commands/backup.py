"""`bole backup`, `restore` and `move`."""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bole.opening import make_searchable, open_database, open_index
from bole.terminal import progress, say, show
from shared.errors import BoleError, unusable
from shared.i18n import _

if TYPE_CHECKING:
    from shared.backup.restoring import Restored


def backup(
    place: Annotated[
        str, typer.Argument(metavar="[FILE|FOLDER]", help=_("In a folder, the file is named by its date."))
    ] = ".",
    keep: Annotated[
        int | None,
        typer.Option(min=1, help=_("Afterwards, delete all but this many of the folder's backups.")),
    ] = None,
) -> None:
    from shared.backup import copying, saving

    path = Path(place).absolute()
    is_folder = place.endswith(os.sep) or path.is_dir()
    if keep and not is_folder:
        raise BoleError(_("--keep needs a folder."))
    with open_database() as database:
        database.check_erasure_key()  # or a backup without it might push out those that hold it
        with database.read() as connection:
            has_data = copying.holds_data(connection)
        try:
            (path if is_folder else path.parent).mkdir(mode=0o700, parents=True, exist_ok=True)
            target = saving.dated_name(path) if is_folder else path
            saving.save(database, target, progress)
            # After a lost database or a wrong BOLE_HOME, empty backups must not push the good ones out.
            pruned = saving.prune(path, keep) if keep and has_data else []
        except OSError as error:
            raise unusable(error.filename or path, error) from error
    show(target)
    size = f"{max(0.1, target.stat().st_size / 2**20):,.1f}"
    say(
        _(
            "Saved {size} MB. It holds contact details and keys: keep it private, and on another machine.",
            size=size,
        )
    )
    if not has_data:
        say(
            _(
                "{place} holds no data yet. If it should, check BOLE_HOME. No older backup was deleted.",
                place=database.place,
            )
        )
    if pruned:
        say(_("Older backups deleted: {count}.", count=len(pruned)))


def restore(
    file: Annotated[Path, typer.Argument(help=_("What `bole backup` wrote."))],
    check: Annotated[
        bool, typer.Option("--check", help=_("Only test the backup. Bole may be running."))
    ] = False,
) -> None:
    from monitor.times import moment
    from shared.backup import restoring
    from shared.curation import purging
    from shared.index.engine import SearchUnavailable
    from shared.settings import load_settings

    if check:
        made_at = restoring.check(file, load_settings(), progress).made_at
        say(_("The backup of {time} is sound.", time=moment(made_at)))
        return
    restored = restoring.restore(file, load_settings(), progress)
    say(_("Restored the backup of {time}. Everyone has to sign in again.", time=moment(restored.made_at)))
    _tell_what_was_kept(restored)
    with open_index() as index:
        make_searchable(index)
        purging.purge(index.database)
        with contextlib.suppress(SearchUnavailable):  # it stays owed
            index.purge()


def _tell_what_was_kept(restored: "Restored") -> None:
    if restored.hidden_again is None:
        say(
            _(
                "Accounts, passwords, API tokens and hidden records are as they were then, since the "
                "database that knew of later changes is not here. Before you let visitors in, repeat "
                "any later hiding, change of password or revocation."
            )
        )
    else:
        say(_("Later passwords, open removal requests and withdrawals of access have been kept."))
    if restored.hidden_again:
        say(
            _(
                "Records hidden again, having been hidden or moved to the bin since: {count}. "
                "To undo that, see “Who did what” in the admin app.",
                count=restored.hidden_again,
            )
        )
    if restored.erased_again:
        say(
            _(
                "Records removed again, having been erased or deleted since: {count}.",
                count=restored.erased_again,
            )
        )
    if restored.set_aside:
        say(_("What was here before is in {place}. Delete it once you are sure.", place=restored.set_aside))
    if restored.took_settings:
        say(_("Its settings are in bole.toml, with database_url and search_url turned into comments."))


def move(
    url: Annotated[
        str | None,
        typer.Argument(
            help=_("An empty database, as postgresql://user:password@host/name; or set database_url.")
        ),
    ] = None,
) -> None:
    from shared.backup import moving
    from shared.settings import load_settings

    settings = load_settings()
    url = url or settings.database_url or ""
    old = moving.move(settings, url, progress)
    say(_("Moved. bole.toml now names the new database. Delete {file} once you are sure.", file=old))
    if os.environ.get("BOLE_DATABASE_URL", "") not in ("", url):
        say(_("BOLE_DATABASE_URL overrides bole.toml, and still names the old database. Unset it."))
