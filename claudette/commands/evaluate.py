"""`claudette evaluate`: one subcommand for each protocol. Each prints Markdown."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from claudette.analysis import Analyzer
from claudette.commands.analyzer_options import with_analyzer
from claudette.commands.common import corpora_option, require_corpora, stages
from claudette.home import home
from claudette_lab.evaluation import protocols
from claudette_lab.evaluation.model_card import NEEDS, model_card
from claudette_lab.evaluation.new_rationales import new_rationales
from claudette_lab.training.recipe import Recipe, SamplerName, Supervision, SystemName
from memnet.encoders import ENGLISH


@click.group()
def command() -> None:
    """Run a protocol. Finished folds are kept, so an interrupted run goes on where it stopped."""


def _protocol(epochs: int) -> Callable[[Callable[..., None]], click.Command]:
    """Makes a subcommand that takes the choices of a training run."""
    option, positive = partial(click.Option, show_default=True), click.IntRange(1)
    options = [
        option(["--system"], type=click.Choice(get_args(SystemName)), default="claudette"),
        option(["--supervision"], type=click.Choice(get_args(Supervision)), default="strong"),
        option(["--sampler"], type=click.Choice(get_args(SamplerName)), help="For membert and mann."),
        option(["--memory-size"], default=0, help="Pad the memory with copies up to this many slots."),
        option(["--encoder"], default=ENGLISH),
        option(["--epochs"], type=positive, default=epochs),
        option(["--batch-size"], type=positive, default=Recipe.batch_size),
        option(["--learning-rate"], type=click.FloatRange(0), default=Recipe.learning_rate),
        option(["--rule-weight"], type=click.FloatRange(0), default=0.0, help="Train with the rules too."),
        option(["--seed"], type=click.IntRange(0), default=0),
        option(["--folds", "count"], type=positive, help="Run only the first few folds or seeds."),
    ]
    return lambda function: command.command(params=options)(corpora_option(function))


def _run(folds: list[protocols.Fold], count: int | None, memory_size: int, **choices: Any) -> None:
    recipe = Recipe(**choices)
    if recipe.sampler and recipe.system not in ("membert", "mann"):
        raise click.UsageError(
            "--sampler is for membert and mann, which encode their memory for every batch."
        )

    from claudette_lab.evaluation import runs

    slots = runs.padded_memory(memory_size)
    with stages() as stage:
        outcomes = [
            runs.run_fold(recipe, fold, slots, home() / "evaluations", stage(f"Run {number}"))
            for number, fold in enumerate(folds[:count], 1)
        ]
    click.echo(runs.summarise(str(click.get_current_context().info_name), outcomes, slots))


@_protocol(epochs=5)
def tos30(corpora: Path, **choices: Any) -> None:
    """The MemBERT benchmark's ten folds."""
    _run(protocols.tos30(corpora), **choices)


@_protocol(epochs=2)
def tos100(corpora: Path, **choices: Any) -> None:
    """ToS-100's ten folds."""
    _run(protocols.tos100(corpora), **choices)


@_protocol(epochs=5)
def lexglue(corpora: Path, **choices: Any) -> None:
    """LexGLUE's UNFAIR-ToS, three seeds."""
    require_corpora(corpora, "unfair_tos")
    _run(protocols.lexglue(corpora), **choices)


@_protocol(epochs=5)
@click.argument("percent", type=click.IntRange(1, 100))
def few_labels(percent: int, corpora: Path, **choices: Any) -> None:
    """Train on PERCENT of ToS-100's labels, three draws, and score on the test companies."""
    _run(protocols.few_labels(corpora, percent), **choices)


@command.command("new-rationales")
@corpora_option
def new_rationales_command(corpora: Path) -> None:
    """Rationales added without training, on seven kinds of term from ToS;DR."""
    require_corpora(corpora, "text", "tosdr")
    click.echo(new_rationales(corpora))


@command.command()
@click.argument("tables", nargs=-1, type=click.Choice(list(NEEDS)))
@click.option("--dev", is_flag=True, help="Leave out the experts' test companies, while you make choices.")
@corpora_option
@with_analyzer
def card(tables: Sequence[str], dev: bool, corpora: Path, analyzer: Analyzer) -> None:
    """The model card, or only some of its tables, with every figure measured afresh."""
    require_corpora(corpora, *(name for table in tables or NEEDS for name in NEEDS[table]))
    click.echo(model_card(analyzer, corpora, ["dev"] if dev else ["dev", "test"], tables))
