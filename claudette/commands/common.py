"""What several commands share."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from claudette.home import corpora_folder
from claudette.translation import languages

Progress = Callable[[float], None]


def files_in(folder: Path) -> list[Path]:
    """Every contract under a folder, by name. Skips hidden files and browsers' `_files` folders."""
    found: list[Path] = []
    # A folder that cannot be listed stays in, to be reported as unreadable.
    for parent, folders, names in os.walk(folder, onerror=lambda error: found.append(Path(error.filename))):
        stems = {Path(name).stem for name in names}
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and not (name.endswith("_files") and name[:-6] in stems)
        ]
        found.extend(Path(parent, name) for name in names if not name.startswith((".", "~$")))
    return sorted(found)


def require_corpora(folder: Path, *names: str) -> Path:
    from claudette_lab.fetching import lacking

    if absent := [name for name in lacking(folder) if name in names]:
        how = "`claudette data fetch` downloads the public corpora, and with --from copies the others."
        raise click.UsageError(f"{folder} lacks {', '.join(absent)}, which this needs. {how}")
    return folder


corpora_option = click.option(
    "--corpora",
    type=click.Path(file_okay=False, path_type=Path),
    default=corpora_folder,
    callback=lambda _context, _option, folder: require_corpora(folder, "tos100"),
    help="Where the corpora are.  [default: where `data fetch` put them]",
)


language_option = click.option(
    "--language",
    type=click.Choice(languages()),
    default="en",
    show_default=True,
    help="The language that the report is written in.",
)


@contextmanager
def stages() -> Iterator[Callable[[str], Progress]]:
    """Yields a function that starts a named progress bar on stderr and returns its updater."""
    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), redirect_stdout=False) as bars:

        def stage(name: str) -> Progress:
            if not sys.stderr.isatty():
                click.echo(f"{name}...", err=True)
            task = bars.add_task(name, total=1, visible=sys.stderr.isatty())
            return lambda share: bars.update(task, completed=share)

        yield stage
