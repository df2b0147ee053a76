"""`claudette train`"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from claudette.commands.common import corpora_option, files_in, stages
from claudette.home import engines_folder, home
from claudette.reading import ReadError, Source, read
from memnet.corpora import Example
from memnet.model_file import ModelFile, shipped_model


@click.command()
@click.argument("name", type=click.Choice(["en", "multi"]), default="en")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="[default: NAME.safetensors]")
@click.option(
    "--unlabelled",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of English contracts from other sectors, for the models to label and learn from.",
)
@click.option("--encoder", help="A model hub name or a folder, in place of the usual encoder.")
@click.option("--epochs", type=click.IntRange(1))
@click.option("--seed", type=click.IntRange(0))
@corpora_option
def command(
    name: str, output: Path | None, unlabelled: Path | None, corpora: Path, **choices: object
) -> None:
    """Train the English model (en) or the German, Italian and Polish one (multi).

    An interrupted run goes on from its last finished epoch.
    """
    output = output or Path(f"{name}.safetensors")
    if not output.parent.is_dir():
        raise click.BadParameter(f"There is no folder {output.parent}.", param_hint="--output")

    from memnet.training.shipping import RECIPES, Workshop, make_english, make_multilingual

    given = {key: value for key, value in choices.items() if value is not None}
    recipe = replace(RECIPES[name], **given)  # type: ignore[arg-type]
    clauses = list(_clauses_in(unlabelled)) if unlabelled else []
    with stages() as stage:
        workshop = Workshop(corpora, engines_folder(), home() / "checkpoints", stage)
        if name == "en":
            model = make_english(workshop, recipe, clauses)
        else:
            model = make_multilingual(workshop, recipe, ModelFile.load(shipped_model("en")), clauses)
    output.write_bytes(model.to_bytes())
    click.echo(f"Wrote {model.id} to {output}. Use it with `claudette analyze --model {output}`.")


def _clauses_in(folder: Path) -> Iterator[Example]:
    for path in files_in(folder):
        try:
            reading = read(Source(path.name, path.read_bytes()))
        except ReadError as error:
            click.echo(f"Skipped {path}: {error}", err=True)
            continue
        for segment in reading.segments:
            if segment.language == "en" and not segment.heading:
                spans = filter(None, (segment.lead_in, (segment.start, segment.end)))
                yield Example(" ".join(reading.text[start:end] for start, end in spans), path.stem)
