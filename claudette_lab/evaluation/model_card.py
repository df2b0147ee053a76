"""Fills the model card's template with fresh measurements."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from claudette.analysis import Analyzer
from claudette_lab.evaluation import accuracy, breadth
from claudette_lab.evaluation.explanations import explanations
from claudette_lab.evaluation.setting_aside import setting_aside
from claudette_lab.evaluation.tables import table
from claudette_lab.labels import DATA, read_lines
from claudette_lab.splits import Split
from rationales import LANGUAGES

# Each table of the template, and the corpora that it needs besides ToS-100.
NEEDS = {
    "sizes": [],
    "agreement": ["text", "multilingual"],
    "sentences": [],
    "languages": ["multilingual"],
    "contracts": ["text"],
    "plain": ["plain"],
    "quotes": ["tosdr"],
    "courts": ["uokik", "pac", "agb_de"],
    "safeguards": ["text"],
    "explanations": ["multilingual"],
}


def _sizes() -> str:
    folders = {"Real sentences, model-labelled": "labels/*", "Model-written": "written"}

    def count(pattern: str) -> int:
        return sum(1 for path in DATA.glob(pattern) for _ in read_lines(path))

    rows = [
        [name, *(count(f"{folder}/{code}/*.txt") for code in LANGUAGES)] for name, folder in folders.items()
    ]
    return table(["", *LANGUAGES], rows)


def model_card(analyzer: Analyzer, corpora: Path, splits: Sequence[Split], only: Sequence[str] = ()) -> str:
    measures = {
        "sizes": _sizes,
        "agreement": lambda: accuracy.agreement(corpora),
        "sentences": lambda: accuracy.sentences(analyzer, corpora, splits),
        "languages": lambda: accuracy.languages(analyzer, corpora, splits),
        "contracts": lambda: breadth.whole_contracts(analyzer, corpora),
        "plain": lambda: breadth.plain_wording(analyzer, corpora),
        "quotes": lambda: breadth.volunteers_quotes(analyzer, corpora),
        "courts": lambda: breadth.courts_and_lawyers(analyzer, corpora),
        "safeguards": lambda: setting_aside(analyzer, corpora),
        "explanations": lambda: explanations(analyzer, corpora, splits),
    }
    tables = {name: measures[name]() for name in only or NEEDS}
    if only:
        return "\n\n".join(tables.values())
    template = Template(files(__package__).joinpath("model_card.md").read_text("utf-8").rstrip())
    return template.substitute(tables, english=analyzer.model_id("en"), multilingual=analyzer.model_id("de"))
