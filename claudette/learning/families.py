"""A family is a shipped model, the languages it reads, and the versions that workspaces train from it."""

from dataclasses import dataclass
from pathlib import Path

from django.utils.text import get_text_list
from django.utils.translation import get_language_info
from django.utils.translation import gettext as _

from claudette.documents.configuration import shipped_id
from memnet.model_file import SHIPPED, shipped_model


@dataclass(frozen=True)
class Family:
    id: str
    languages: tuple[str, ...]

    @property
    def name(self) -> str:
        names = [str(get_language_info(code)["name_translated"]) for code in self.languages]
        return str(get_text_list(names, _("and")))

    @property
    def shipped_file(self) -> Path:
        return shipped_model(self.languages[0])

    @property
    def shipped_id(self) -> str:
        return shipped_id(self.id)


FAMILIES = {
    family: Family(family, tuple(code for code in SHIPPED if SHIPPED[code] == family))
    for family in SHIPPED.values()
}
