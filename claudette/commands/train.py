"""`claudette train`"""

from dataclasses import replace
from pathlib import Path

import click

from claudette.commands.common import corpora_option, require_corpora, stages
from claudette.commands.output import write_output
from claudette.home import home


@click.command()
@click.argument("name", type=click.Choice(["en", "multi"]), default="en")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="[default: NAME.safetensors]")
@click.option("--encoder", help="A model hub name or a folder, in place of the usual encoder.")
@click.option("--start", type=click.Path(exists=True, path_type=Path), help="Go on from this model file.")
@click.option("--epochs", type=click.IntRange(1))
@click.option("--seed", type=click.IntRange(0))
@corpora_option
def command(name: str, output: Path | None, start: Path | None, corpora: Path, **choices: object) -> None:
    """Train the English model (en) or the one for the other languages (multi).

    An interrupted run goes on from its last finished epoch.
    """
    output = output or Path(f"{name}.safetensors")
    if not output.parent.is_dir():
        raise click.UsageError(f"There is no folder {output.parent} to write the model in.")
    if start and choices["encoder"]:
        raise click.UsageError("--start goes on with that model's own encoder, so leave --encoder out.")
    require_corpora(corpora, "text", "multilingual", *(["uokik"] if name == "multi" else []))

    from claudette_lab.training.shipping import RECIPES, make_model

    given = {key: value for key, value in choices.items() if value is not None}
    recipe = replace(RECIPES[name], **given)  # type: ignore[arg-type]
    with stages() as stage:
        model = make_model(name, recipe, corpora, home() / "checkpoints", stage, start)
    write_output([model.to_bytes()], output)
    click.echo(f"Wrote {model.id} to {output}. Use it with `claudette analyze --model {output}`.")
