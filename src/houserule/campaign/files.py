"""Opening a campaign file in the newest format, and backing one up."""

import stat
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from houserule.campaign import schema
from houserule.campaign.database import Database
from houserule.refusal import Refusal

# Opening must stay quick however long the log. In a larger file, damage is found when that part is read.
CHECKED_WHOLE = 10_000_000


def prepare(database: Database) -> None:
    """Make a new campaign, migrate an old one, or refuse a damaged one."""
    database.rows("PRAGMA synchronous = EXTRA")
    # Without this, macOS reports a write as done while it is still in the drive's cache.
    database.rows("PRAGMA fullfsync = ON")
    if database.format() < schema.newest_format():
        _migrate(database)
    elif database.size() <= CHECKED_WHOLE:
        database.check()


def _migrate(database: Database) -> None:
    """After a backup, and whole or not at all."""
    with database.transaction():
        # Another program may have got here first.
        version = database.format()
        if database.path and 0 < version < schema.newest_format():
            back_up(database.path, label=f"format-{version}")
        for step in schema.STEPS[version:]:
            step(database)
        database.rows(f"PRAGMA user_version = {schema.newest_format()}")


def back_up(path: Path, to: Path | None = None, label: str = "") -> Path:
    """Copy a campaign as it is, even while it is being played, and return the copy's path.

    `to` is a new file or a folder; the campaign's own folder by default. The copy gets its name only once
    it is whole and checked.
    """
    try:
        if not path.exists():
            raise Refusal(f"There is no file {path}; check its path.")
        to = to or path.parent
        if to.is_dir():
            to = _free_name(to, path, label or f"{datetime.now():%Y-%m-%d-%H%M}")
        elif to.exists():
            raise Refusal(f"{to} already exists, and a backup replaces nothing; choose another name.")
        with Database(path) as source, TemporaryDirectory(prefix=".backup-", dir=to.parent) as folder:
            if not source.format():
                raise Refusal(f"{path.name} is empty, so there is nothing to back up.")
            _copy(source, draft := Path(folder, to.name))
            # It holds the links, so its copy is as private, on any drive that has permissions.
            with suppress(PermissionError):
                draft.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)
            draft.replace(to)
    except OSError as error:
        raise Refusal(f"The backup cannot be written to {to}: {error.strerror}; choose another place.")
    return to


def _copy(source: Database, to: Path) -> None:
    with Database(to) as copy:
        source.copy_to(copy)
        # Checking the copy keeps nobody waiting, and what is wrong with it is wrong with its source.
        copy.name = source.name
        copy.check()


def _free_name(folder: Path, path: Path, label: str) -> Path:
    names = (f"{path.stem}.{label}{f'-{number}' * (number > 1)}{path.suffix}" for number in count(1))
    return next(folder / name for name in names if not (folder / name).exists())
