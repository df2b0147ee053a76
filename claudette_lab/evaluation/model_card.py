"""Fills the model card's template with fresh measurements."""

from importlib.resources import files
from pathlib import Path
from string import Template

from claudette.analysis import Analyzer
from claudette_lab.corpora import MULTILINGUAL_LANGUAGES
from claudette_lab.evaluation import accuracy, breadth
from claudette_lab.evaluation.explanations import explanations
from claudette_lab.evaluation.setting_aside import setting_aside
from claudette_lab.evaluation.tables import table
from claudette_lab.labels import DATA, read_lines
from claudette_lab.splits import Split
from memnet.cache import MemoryCache
from rationales import LANGUAGES

HELD_OUT: tuple[Split, ...] = ("dev", "test")


def _sizes() -> str:
    folders = {"Real sentences, model-labelled": "labels/*", "Model-written": "written"}

    def count(pattern: str) -> str:
        return f"{sum(1 for path in DATA.glob(pattern) for _ in read_lines(path)):,}"

    rows = [
        [name, *(count(f"{folder}/{code}/*.txt") for code in LANGUAGES)] for name, folder in folders.items()
    ]
    return table(["", *LANGUAGES], rows)


def model_card(corpora: Path) -> str:
    analyzer = Analyzer(cache=MemoryCache())
    return Template(files(__package__).joinpath("model_card.md").read_text("utf-8")).substitute(
        english=analyzer.model_id("en"),
        multilingual=analyzer.model_id("de"),
        sentences=accuracy.sentences(analyzer, Analyzer(high_recall=True), corpora, HELD_OUT),
        languages=accuracy.languages(analyzer, corpora, MULTILINGUAL_LANGUAGES, HELD_OUT),
        sizes=_sizes(),
        agreement=accuracy.agreement(corpora),
        plain=breadth.plain_wording(analyzer, corpora),
        contracts=breadth.whole_contracts(analyzer, corpora),
        quotes=breadth.volunteers_quotes(analyzer, corpora),
        courts=breadth.courts_and_lawyers(analyzer, corpora),
        setting_aside=setting_aside(analyzer, corpora),
        explanations=explanations(analyzer, corpora, HELD_OUT),
    )
