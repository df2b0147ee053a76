"""A family is a shipped model, the languages it reads, and the versions that workspaces train from it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.utils.text import get_text_list
from django.utils.translation import get_language_info

from memnet.model_file import SHIPPED, ModelFile, shipped_model


@dataclass(frozen=True)
class Family:
    id: str
    languages: tuple[str, ...]

    @property
    def name(self) -> str:
        return get_text_list([get_language_info(code)["name"] for code in self.languages], "and")

    @property
    def shipped_file(self) -> Path:
        return shipped_model(self.languages[0])

    @property
    def shipped_id(self) -> str:
        return _model_id(self.shipped_file)


FAMILIES = {
    family: Family(family, tuple(code for code in SHIPPED if SHIPPED[code] == family))
    for family in SHIPPED.values()
}


@cache
def _model_id(path: Path) -> str:
    return ModelFile.load(path).id
