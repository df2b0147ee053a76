"""A workspace's analyzer. Only workers import this."""

from pathlib import Path

from claudette.accounts.models import Workspace
from claudette.analysis import Analyzer
from claudette.analysis.rules import RuleSet
from claudette.documents.cache import ClauseCache
from claudette.documents.configuration import Draft
from claudette.documents.models import StoredModel
from claudette.home import home, whole_file

_checked: set[Path] = set()


def analyzer_for(workspace: Workspace, draft: Draft, cache: ClauseCache | None = None) -> Analyzer:
    files = StoredModel.objects.filter(workspace=workspace).defer("data")
    return Analyzer(
        rationales=draft.rationales,
        without=draft.without,
        rules=RuleSet.parse(draft.rules, draft.rationales) if draft.rules.strip() else None,
        high_recall=draft.high_recall,
        models=[model_path(files.get(pk=pk)) for pk in draft.model_files],
        cache=cache,
    )


def model_path(file: StoredModel) -> Path:
    """This machine's copy of a stored model. Each process checks it once, and replaces a damaged one."""
    # The time is in the name because a restored database may use an id again.
    path = home() / "models" / f"{file.pk}-{file.created_at:%Y%m%d%H%M%S%f}.safetensors"
    if not (path.exists() and (path in _checked or path.read_bytes() == bytes(file.data))):
        path.parent.mkdir(exist_ok=True)
        with whole_file(path) as copy:
            copy.write(file.data)
    _checked.add(path)
    return path
