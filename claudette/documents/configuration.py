"""What a workspace's analyzer knows, frozen so that a batch is judged by one version."""

import hashlib
from dataclasses import dataclass, field

import msgspec

from claudette.accounts.models import Workspace
from claudette.documents.models import Configuration
from claudette.documents.signals import configuring
from rationales import (
    CATEGORIES,
    Category,
    Rationale,
    builtin_rationales,
    category_named,
    dump_pack,
    parse_pack,
)


@dataclass(slots=True)
class Draft:
    rationales: list[Rationale] = field(default_factory=list)  # one with a built-in's id rewords it
    without: list[str] = field(default_factory=list)
    rules: str = ""
    model_files: list[int] = field(default_factory=list)  # ids of ModelFile rows
    high_recall: bool = False

    def memory(self) -> dict[str, Rationale]:
        """Every rationale in force, by id."""
        known = {rationale.id: rationale for rationale in (*builtin_rationales(), *self.rationales)}
        return {key: rationale for key, rationale in known.items() if key not in self.without}

    def categories(self) -> dict[str, Category]:
        return CATEGORIES | {each.category: category_named(each.category) for each in self.rationales}


def current_draft(workspace: Workspace) -> Draft:
    draft = Draft()
    configuring.send(Workspace, workspace=workspace, draft=draft)
    return draft


def current_configuration(workspace: Workspace) -> Configuration:
    draft = current_draft(workspace)
    fields = {
        "pack": dump_pack(draft.rationales) if draft.rationales else "",
        "without": sorted(draft.without),
        "rules": draft.rules,
        "model_files": sorted(draft.model_files),
        "high_recall": draft.high_recall,
    }
    digest = hashlib.sha256(msgspec.json.encode(fields)).hexdigest()
    return Configuration.objects.get_or_create(workspace=workspace, digest=digest, defaults=fields)[0]


def draft_of(configuration: Configuration) -> Draft:
    return Draft(
        rationales=parse_pack(configuration.pack.encode()) if configuration.pack else [],
        without=configuration.without,
        rules=configuration.rules,
        model_files=configuration.model_files,
        high_recall=configuration.high_recall,
    )
