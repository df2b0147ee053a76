"""`claudette rules`: check a rules file, and get rules to start from."""

from pathlib import Path

import click

from claudette.commands.analyzer_options import FILE, packs_option
from rationales import Rationale, builtin_rationales
from rationales.rules import RuleError, check, shipped_rules
from rationales.rules.drafting import closest_examples, draft_rules
from rationales.rules.endpoint import Endpoint, EndpointError
from rationales.rules.notation import formula_of


@click.group()
def command() -> None:
    """Write and check rules. `claudette analyze --rules FILE` applies them."""


@command.command("check")
@click.argument("file", type=FILE)
@packs_option
def check_file(file: Path, added: list[Rationale]) -> None:
    """Print each rule's formula, and every fault. Exits 2 if there is one."""
    from claudette.analysis.rules import read_rules

    try:
        checked = check(read_rules(file), [*builtin_rationales(), *added])
    except RuleError as error:
        raise click.UsageError(str(error)) from None
    for rule in checked.rules:
        click.echo(f"{rule.line:>3}  {formula_of(rule)}")
    for kind, faults in (("warning", checked.warnings), ("error", checked.errors)):
        for fault in faults:
            click.echo(f"{file}: {kind}: {fault}", err=True)
            if fault.suggestion:
                click.echo(f"    {fault.suggestion}", err=True)
    click.echo(
        f"Rules: {len(checked.rules)}. Errors: {len(checked.errors)}. Warnings: {len(checked.warnings)}.",
        err=True,
    )
    if checked.errors:
        raise SystemExit(2)


@command.command()
@click.argument("wording")
@packs_option
def draft(wording: str, added: list[Rationale]) -> None:
    """Suggest rules that say what WORDING says. Read them before you use one."""
    suggested = []
    if endpoint := Endpoint.from_environment():
        try:
            suggested = draft_rules(wording, [*builtin_rationales(), *added], endpoint.complete)
        except EndpointError as error:
            click.echo(error, err=True)
    for rule in suggested:
        click.echo(f"{rule.text}\n# {formula_of(rule)}")
    if not suggested:
        why = "No draft passed the checker" if endpoint else "CLAUDETTE_RULES_ENDPOINT is not set"
        click.echo(f"{why}, so here are the closest examples to adapt.", err=True)
        click.echo("\n".join(example.rule for example in closest_examples(wording)))


@command.command()
def examples() -> None:
    """Print example rules to adapt."""
    click.echo(shipped_rules("examples"), nl=False)


@command.command()
def default() -> None:
    """Print the default rules."""
    click.echo(shipped_rules("default"), nl=False)
