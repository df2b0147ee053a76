from claudette.accounts.models import Workspace
from claudette.documents.configuration import current_draft, draft_of
from claudette.documents.models import Document


class Vocabulary:
    """The categories and rationales that an answer may name: today's, and those a document's report had."""

    def __init__(self, workspace: Workspace, document: Document | None = None) -> None:
        today = current_draft(workspace)
        then = draft_of(document.current.configuration) if document and document.current else today
        self.categories = today.categories() | then.categories()
        self.memory = today.memory() | then.memory()
