"""`claudette analyze`"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click

from claudette.analysis import Analyzer, Report, Source
from claudette.analysis.exports import FORMATS, ExportError, export, printable, terminal
from claudette.analysis.inputs import Input, load
from claudette.commands.analyzer_options import with_analyzer
from claudette.commands.common import files_in, language_option
from claudette.commands.failures import CommandFailure, Exit
from claudette.commands.output import write_output
from claudette.reading import ReadError
from claudette.reading.limits import MAX_BYTES
from claudette.translation import translator

LEVELS = {"potentially": 2, "clearly": 3}


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.option(
    "--format", "format_name", type=click.Choice(list(FORMATS)), help="[default: by --output, or text]"
)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write here, not to stdout."
)
@click.option("--fail-on", type=click.Choice(list(LEVELS)), help="Exit 1 if a finding reaches this level.")
@click.option("--near-misses", is_flag=True, help="Also show what scored too little for a flag.")
@language_option
@with_analyzer
def command(
    paths: Sequence[str],
    format_name: str | None,
    output: Path | None,
    fail_on: str | None,
    near_misses: bool,
    language: str,
    analyzer: Analyzer,
) -> None:
    """Find clauses that may be unfair in files, folders, web addresses or standard input (-).

    Exit codes: 0 done; 1 --fail-on met; 2 wrong call, pack or rules; 3 a file failed or was read in part;
    4 no encoder; 5 the report could not be written.
    """
    inputs = [item for path in paths for item in _expand(path)]
    format_name = format_name or _format_for(output)
    _check_output(output, format_name, inputs)

    exit_codes, words = {Exit.DONE}, translator(language)

    def watched(reports: Iterable[Report]) -> Iterator[Report]:
        for number, report in enumerate(reports, 1):
            worst = max((f.standing_level for clause in report.flagged for f in clause.findings), default=0)
            if report.status != "analyzed":
                exit_codes.add(Exit.INCOMPLETE)
                reason = " ".join(map(words.stored, report.causes))
                click.echo(printable(f"{report.source}: {report.status}: {reason}"), err=True)
            elif fail_on and worst >= LEVELS[fail_on]:
                exit_codes.add(Exit.FINDINGS)
            if len(inputs) > 1 and sys.stderr.isatty() and (output or not sys.stdout.isatty()):
                click.echo(f"{number} of {len(inputs)}\r", err=True, nl=number == len(inputs))
            yield report

    original = None
    if FORMATS[format_name].needs_original:
        with suppress(ReadError):  # its report will say why
            inputs[0] = source = load(inputs[0])  # read once, since it may be a pipe
            original = source.data
    try:
        chunks = export(
            format_name,
            watched(analyzer.analyze_many(inputs)),
            language=language,
            near_misses=near_misses,
            original=original,
            house=analyzer.memory.rationales,
            notify=lambda notice: click.echo(printable(notice), err=True),
            **({} if output else terminal()),
        )
        write_output(chunks, output)
    except (ExportError, ReadError) as error:
        raise CommandFailure(str(error), max(*exit_codes, Exit.WRONG_CALL)) from error
    sys.exit(max(exit_codes))


def _check_output(output: Path | None, format_name: str, inputs: Sequence[Input]) -> None:
    if FORMATS[format_name].binary and not output and sys.stdout.isatty():
        raise click.UsageError(
            f"A {format_name} report cannot be shown in a terminal. Name a file with --output."
        )
    if output and not output.parent.is_dir():
        raise click.UsageError(f"There is no folder {output.parent} to write the report in.")
    contracts = (Path(item).resolve() for item in inputs if isinstance(item, str))
    if output and output.exists() and output.resolve() in contracts:
        raise click.UsageError(f"{output} is one of the contracts. Choose another name for the report.")


def _expand(path: str) -> Sequence[Input]:
    if path == "-":
        return [Source("-", sys.stdin.buffer.read(MAX_BYTES + 1))]
    if not path or not Path(path).is_dir():
        return [path]
    files = [str(file) for file in files_in(Path(path))]
    if not files:
        raise click.UsageError(f"The folder {path} holds no files.")
    return files


def _format_for(output: Path | None) -> str:
    """The format that is named after the file's ending, since others may share that ending."""
    ending = output.suffix.lower() if output else ""
    return next((name for name, format in FORMATS.items() if f".{name}" == format.suffix == ending), "text")
