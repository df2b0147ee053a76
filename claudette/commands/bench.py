"""`claudette bench`"""

from collections.abc import Sequence
from pathlib import Path

import click

from claudette.commands.common import files_in
from claudette_lab.evaluation import speed


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--peer-clauses",
    type=click.IntRange(1),
    default=400,
    show_default=True,
    help="How many clauses the peers read.",
)
def command(paths: Sequence[Path], peer_clauses: int) -> None:
    """Time Claudette and its peers on the contracts in PATHS. Give 30 or more, and keep the machine quiet.

    The first run downloads BERT-base and DistilBERT, about 700 MB.
    """
    reports = speed.readable(
        [file for path in paths for file in (files_in(path) if path.is_dir() else [path])]
    )
    if not reports:
        raise click.UsageError("None of the files could be analysed. `claudette analyze` says why.")
    click.echo(speed.latency(reports) + "\n")
    click.echo(speed.throughput(reports, peer_clauses))
