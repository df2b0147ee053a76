"""`claudette evaluate`: one subcommand for each protocol. Each prints Markdown."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, get_args

import click

from claudette.analysis import Analyzer
from claudette.commands.analyzer_options import with_analyzer
from claudette.commands.common import corpora_option, require_corpora, stages
from claudette.home import home
from claudette_lab.corpora import MULTILINGUAL_LANGUAGES
from claudette_lab.evaluation import accuracy, breadth, protocols
from claudette_lab.evaluation.explanations import explanations
from claudette_lab.evaluation.model_card import model_card
from claudette_lab.evaluation.new_rationales import new_rationales
from claudette_lab.evaluation.setting_aside import setting_aside
from claudette_lab.splits import Split
from claudette_lab.training.recipe import Recipe, SamplerName, Supervision, SystemName
from memnet.encoders import ENGLISH

_Command = Callable[..., None]


@click.group()
def command() -> None:
    """Run a protocol. Finished folds are kept, so an interrupted run goes on where it stopped."""


def _training_options(epochs: int) -> Callable[[_Command], _Command]:
    options = [
        corpora_option,
        click.option(
            "--system", type=click.Choice(get_args(SystemName)), default="claudette", show_default=True
        ),
        click.option(
            "--supervision", type=click.Choice(get_args(Supervision)), default="strong", show_default=True
        ),
        click.option("--sampler", type=click.Choice(get_args(SamplerName)), help="For membert and mann."),
        click.option("--memory-size", default=0, help="Pad the memory with copies up to this many slots."),
        click.option("--encoder", default=ENGLISH, show_default=True),
        click.option("--epochs", type=click.IntRange(1), default=epochs, show_default=True),
        click.option("--batch-size", type=click.IntRange(1), default=Recipe.batch_size, show_default=True),
        click.option(
            "--learning-rate", type=click.FloatRange(0), default=Recipe.learning_rate, show_default=True
        ),
        click.option(
            "--rule-weight", type=click.FloatRange(0), default=0.0, help="Train with the rules too."
        ),
        click.option("--seed", type=click.IntRange(0), default=0),
        click.option(
            "--folds", "count", type=click.IntRange(1), help="Run only the first few folds or seeds."
        ),
    ]

    def decorate(function: _Command) -> _Command:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def _run(
    folds: list[protocols.Fold], summary: str, count: int | None, memory_size: int, **choices: Any
) -> None:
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
    click.echo(runs.SUMMARIES[summary](outcomes, slots))


@command.command()
@_training_options(epochs=5)
def tos30(corpora: Path, **choices: Any) -> None:
    """The MemBERT benchmark's ten folds."""
    _run(protocols.tos30(corpora), "linked", **choices)


@command.command()
@_training_options(epochs=2)
def tos100(corpora: Path, **choices: Any) -> None:
    """ToS-100's ten folds."""
    _run(protocols.tos100(corpora), "linked", **choices)


@command.command()
@_training_options(epochs=5)
def lexglue(corpora: Path, **choices: Any) -> None:
    """LexGLUE's UNFAIR-ToS, three seeds."""
    require_corpora(corpora, "unfair_tos")
    _run(protocols.lexglue(corpora), "lexglue", **choices)


@command.command("few-labels")
@click.argument("percent", type=click.IntRange(1, 100))
@_training_options(epochs=5)
def few_labels(percent: int, corpora: Path, **choices: Any) -> None:
    """Train on PERCENT of ToS-100's labels, three draws, and score on the test companies."""
    _run(protocols.few_labels(corpora, percent), "macro", **choices)


_splits_option = click.option(
    "--split",
    "splits",
    type=click.Choice(["dev", "test"]),
    multiple=True,
    default=["dev", "test"],
    help="The companies to score on. Use dev alone while you are still making choices.",
)


@command.command()
@corpora_option
@_splits_option
@click.option("--model", "models", type=click.Path(exists=True, path_type=Path), multiple=True)
def shipped(corpora: Path, splits: Sequence[Split], models: Sequence[Path]) -> None:
    """The English model on ToS-100's held-out companies."""
    usual, eager = Analyzer(models=models), Analyzer(models=models, high_recall=True)
    click.echo(accuracy.sentences(usual, eager, corpora, splits))


@command.command("running-text")
@corpora_option
@_splits_option
@click.option(
    "--language",
    "languages",
    type=click.Choice(MULTILINGUAL_LANGUAGES),
    multiple=True,
    default=MULTILINGUAL_LANGUAGES,
)
@with_analyzer
def running_text(
    corpora: Path, splits: Sequence[Split], languages: Sequence[str], analyzer: Analyzer
) -> None:
    """Whole contracts in the experts' four languages."""
    click.echo(accuracy.languages(analyzer, corpora, languages, splits))


@command.command("explanations")
@corpora_option
@_splits_option
@with_analyzer
def explanations_command(corpora: Path, splits: Sequence[Split], analyzer: Analyzer) -> None:
    """Whether the rationales and words shown are the reason for a flag."""
    click.echo(explanations(analyzer, corpora, splits))


@command.command("breadth")
@corpora_option
@with_analyzer
def breadth_command(corpora: Path, analyzer: Analyzer) -> None:
    """All the categories, on the test sets of other sectors, wordings and languages."""
    require_corpora(corpora, "text", "plain", "tosdr", "uokik", "pac", "agb_de")
    for measure in (
        breadth.plain_wording,
        breadth.whole_contracts,
        breadth.volunteers_quotes,
        breadth.courts_and_lawyers,
    ):
        click.echo(measure(analyzer, corpora) + "\n")


@command.command("safeguards")
@corpora_option
@with_analyzer
def safeguards_command(corpora: Path, analyzer: Analyzer) -> None:
    """Whether the right findings are set aside."""
    require_corpora(corpora, "text")
    click.echo(setting_aside(analyzer, corpora))


@command.command("new-rationales")
@corpora_option
def new_rationales_command(corpora: Path) -> None:
    """Rationales added without training, on seven kinds of term from ToS;DR."""
    require_corpora(corpora, "text", "tosdr")
    click.echo(new_rationales(corpora))


@command.command()
@corpora_option
def card(corpora: Path) -> None:
    """The model card, with every figure measured afresh."""
    require_corpora(corpora, "text", "plain", "tosdr", "uokik", "pac", "agb_de")
    click.echo(model_card(corpora), nl=False)
