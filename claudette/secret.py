import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile


def stored_secret(path: Path) -> str:
    """The secret in this file, which is made on first use and readable by its owner alone."""
    if not path.exists():
        with NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # Processes that start together race here; the first link wins, and is already complete.
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()
