"""What a workspace's analyzer knows, frozen so that a batch is judged by one version."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache

import msgspec
from django.db.models import Max

from claudette.accounts.models import Workspace
from claudette.documents.models import Configuration
from rationales import (
    CATEGORIES,
    Category,
    Rationale,
    builtin_rationales,
    category_named,
    dump_pack,
    parse_pack,
)
from rationales.rules import Checked, check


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

    def house(self) -> dict[str, Rationale]:
        """The rationales that may have the workspace's own remedy and wording."""
        return {rationale.id: rationale for rationale in self.rationales}

    def nameable(self) -> tuple[Rationale, ...]:
        """The rationales that rules may name. A retired built-in is one, and simply never matches."""
        return (*builtin_rationales(), *self.rationales)

    def categories(self) -> dict[str, Category]:
        return CATEGORIES | {each.category: category_named(each.category) for each in self.rationales}


def current_draft(workspace: Workspace) -> Draft:
    """The workspace's latest rationales, sensitivity, live models and rules."""
    shipped = {rationale.id: rationale for rationale in builtin_rationales()}
    last = workspace.revision_set.values("rationale_id").annotate(last=Max("pk")).values("last")
    revisions = workspace.revision_set.filter(pk__in=last).order_by("category", "rationale_id")
    rationales = [revision.rationale for revision in revisions if not revision.retired]
    live = dict(workspace.promotion_set.order_by("pk").values_list("family", "run__model_file"))
    draft = Draft(
        rationales=[rationale for rationale in rationales if rationale != shipped.get(rationale.id)],
        without=[each.rationale_id for each in revisions if each.retired and each.rationale_id in shipped],
        model_files=[file for file in live.values() if file],
        high_recall=Workspace.objects.filter(pk=workspace.pk, sensitivity__high_recall=True).exists(),
    )
    rules = workspace.rulesversion_set.order_by("number").last()
    draft.rules = usable_rules(rules.text, draft) if rules else ""
    return draft


@lru_cache(maxsize=64)
def checked(text: str, rationales: tuple[Rationale, ...]) -> Checked:
    return check(text, rationales)


def usable_rules(text: str, draft: Draft) -> str:
    """Leaves out the rules whose rationale or category has since been retired, so that analyses go on."""
    result = checked(text, draft.nameable())
    faulty = {error.line for error in result.errors}
    return "\n".join(rule.text for rule in result.rules if rule.line not in faulty)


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
