"""The options that set up an Analyzer, for every command that analyses."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from claudette.analysis import Analyzer
from claudette.commands.clause_cache import CacheFile
from claudette.home import home
from rationales import PackError, Rationale, parse_pack
from rationales.packs import MAX_PACK_BYTES

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _read_packs(_context: click.Context, _option: click.Parameter, paths: Sequence[Path]) -> list[Rationale]:
    added = []
    for path in paths:
        try:
            with path.open("rb") as file:
                added += parse_pack(file.read(MAX_PACK_BYTES + 1))
        except PackError as error:
            raise click.UsageError(f"{path}: {error}") from error
    if len({rationale.id for rationale in added}) < len(added):
        raise click.UsageError("Two of the packs use the same id.")
    return added


packs_option = click.option(
    "--rationales", "added", type=FILE, multiple=True, callback=_read_packs, help="Add a pack's rationales."
)


def with_analyzer(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a command, which receives them as its `analyzer`."""

    @packs_option
    @click.option(
        "--without", metavar="ID,ID", multiple=True, help="Take these rationales out of the memory."
    )
    @click.option("--rules", type=FILE, help="Apply the rules in this file.")
    @click.option(
        "--high-recall", is_flag=True, help="Miss fewer unfair clauses, and flag many more fair ones."
    )
    @click.option(
        "--model", "models", type=FILE, multiple=True, help="Use this model file for its languages."
    )
    @click.option("--no-cache", is_flag=True, help="Score every clause afresh.")
    @wraps(command)
    def run(
        added: list[Rationale],
        without: Sequence[str],
        rules: Path | None,
        high_recall: bool,
        models: Sequence[Path],
        no_cache: bool,
        **others: Any,
    ) -> None:
        removed = [slot.strip() for group in without for slot in group.split(",") if slot.strip()]
        cache = None if no_cache else CacheFile(home() / "clause-cache.sqlite3")
        rule_set = _read_rules(rules, added) if rules else None
        command(analyzer=Analyzer(added, removed, rule_set, high_recall, models, cache), **others)

    return run


def _read_rules(path: Path, added: Sequence[Rationale]) -> Any:
    from claudette.analysis.rules import RuleError, RuleSet, read_rules

    try:
        return RuleSet.parse(read_rules(path), added)
    except RuleError as error:
        raise click.UsageError(f"{path}: {error}") from error
