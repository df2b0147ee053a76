from dataclasses import dataclass

from claudette.accounts.models import Workspace
from claudette.documents.configuration import current_draft, draft_of
from claudette.documents.models import Document
from rationales import Category, Rationale


@dataclass(frozen=True)
class Vocabulary:
    """The categories and rationales that an answer may name."""

    categories: dict[str, Category]
    memory: dict[str, Rationale]

    @classmethod
    def today(cls, workspace: Workspace) -> "Vocabulary":
        draft = current_draft(workspace)
        return cls(draft.categories(), draft.memory())

    def about(self, document: Document | None) -> "Vocabulary":
        """With those that the document's report was made with, in the wording that they had."""
        if document is None or document.current is None:
            return self
        then = draft_of(document.current.configuration)
        return Vocabulary(self.categories | then.categories(), self.memory | then.memory())
