"""Fills the model card's template with fresh measurements."""

from importlib.resources import files
from pathlib import Path
from string import Template

from claudette.analysis import Analyzer
from claudette_lab.corpora import MULTILINGUAL_LANGUAGES
from claudette_lab.evaluation import accuracy, breadth
from claudette_lab.evaluation.explanations import explanations
from claudette_lab.evaluation.setting_aside import setting_aside
from claudette_lab.splits import Split

HELD_OUT: tuple[Split, ...] = ("dev", "test")


def model_card(corpora: Path) -> str:
    analyzer = Analyzer()
    return Template(files(__package__).joinpath("model_card.md").read_text("utf-8")).substitute(
        english=analyzer.model_id("en"),
        multilingual=analyzer.model_id("de"),
        sentences=accuracy.sentences(analyzer, Analyzer(high_recall=True), corpora, HELD_OUT),
        languages=accuracy.languages(analyzer, corpora, MULTILINGUAL_LANGUAGES, HELD_OUT),
        agreement=accuracy.agreement(corpora),
        plain=breadth.plain_wording(analyzer, corpora),
        contracts=breadth.whole_contracts(analyzer, corpora),
        quotes=breadth.volunteers_quotes(analyzer, corpora),
        courts=breadth.courts_and_lawyers(analyzer, corpora),
        setting_aside=setting_aside(analyzer, corpora),
        explanations=explanations(analyzer, corpora, HELD_OUT),
    )
