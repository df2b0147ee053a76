"""What a workspace's analyzer knows, frozen so that a batch is judged by one version."""

import hashlib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import msgspec
from django.db.models import Max, QuerySet

from claudette.accounts.models import Workspace
from claudette.documents.models import Configuration
from memnet.model_file import SHIPPED, ModelFile, shipped_model
from rationales import CATEGORIES, Category, Rationale, builtin_rationales, category_named
from rationales.packs import built_in_of, dump_pack, parse_pack
from rationales.rules import Checked, check


@dataclass(slots=True)
class Draft:
    rationales: list[Rationale] = field(default_factory=list)  # one with a built-in's id rewords it
    without: list[str] = field(default_factory=list)
    rules: str = ""
    model_files: list[int] = field(default_factory=list)  # ids of StoredModel rows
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
        own = (each.category for each in self.rationales if not each.is_safeguard)
        return CATEGORIES | {key: category_named(key) for key in own}


def latest_revisions(workspace: Workspace) -> QuerySet[Any]:
    last = workspace.revision_set.values("rationale_id").annotate(last=Max("pk")).values("last")
    return workspace.revision_set.filter(pk__in=last).order_by("category", "rationale_id")


def current_draft(workspace: Workspace) -> Draft:
    """The workspace's latest rationales, rules, sensitivity and live models."""
    revised = [(revision.rationale, revision.retired) for revision in latest_revisions(workspace)]
    promotions = workspace.promotion_set.order_by("pk").values_list("family", "run__model_file", "run__base")
    live = {family: (file, base) for family, file, base in promotions}
    draft = Draft(
        rationales=[each for each, retired in revised if not retired and each != built_in_of(each)],
        without=[each.id for each, retired in revised if retired and built_in_of(each)],
        # One that corrects an earlier shipped model would miss what that model did.
        model_files=[file for family, (file, base) in live.items() if file and base == shipped_id(family)],
        high_recall=Workspace.objects.filter(pk=workspace.pk, sensitivity__high_recall=True).exists(),
    )
    rules = workspace.rulesversion_set.order_by("number").values_list("text", flat=True).last()
    draft.rules = usable_rules(rules, draft) if rules else ""
    return draft


@cache
def shipped_id(family: str) -> str:
    return ModelFile.load(shipped_model(next(code for code in SHIPPED if SHIPPED[code] == family))).id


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
