"""Finding clauses by words, category or rationale, newest first."""

import re
from dataclasses import dataclass
from uuid import UUID

from django.db import connection
from django.db.models import BooleanField, Exists, F, OuterRef, QuerySet
from django.db.models.expressions import RawSQL

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.documents.models import Clause, Finding
from claudette.portfolio.versions import superseded

PAGE = 30
_RECENT = 3_000
_SHORTEST_STEM = 4
# The migration indexes this expression. Punctuation goes, or PostgreSQL would take "and/or" for a path.
_INDEXED = """to_tsvector('simple', translate(documents_clause.text, '/.@-:<>&~+', '          '))"""


@dataclass(frozen=True, slots=True)
class Query:
    text: str = ""  # words, and phrases in quotes
    category: str = ""
    rationale: str = ""
    level: int = 0  # the least
    document: UUID | None = None
    earlier_versions: bool = False

    @property
    def terms(self) -> list[list[str]]:
        terms = re.findall(r'["“„][^"“”]*["“”]|\S+', self.text)
        return [words for term in terms[:10] if (words := re.findall(r"[^\W_]+", term))]

    @property
    def patterns(self) -> list[str]:
        """A long word matches as a beginning, so "terminat" finds "termination"."""
        return [
            r"(?<!\w)" + r"\W+".join(words) + ("" if _is_stem(words[-1]) else r"(?!\w)")
            for words in self.terms
        ]

    def matches(self, text: str) -> list[tuple[int, int]]:
        return [
            found.span() for pattern in self.patterns for found in re.finditer(rf"{pattern}\w*", text, re.I)
        ]


def search(workspace: Workspace, query: Query, before: int | None = None) -> list[Clause]:
    """Up to `PAGE` + 1 clauses with ids under `before`; the extra one shows that there are more."""
    candidates = _candidates(workspace, query)
    if before:
        candidates = candidates.filter(pk__lt=before)
    hits = candidates
    for pattern in query.patterns:
        hits = hits.filter(text__iregex=pattern)
    if query.terms and not query.document and connection.vendor == "postgresql":
        ids = _through_index(candidates, hits, query)
    else:
        ids = _newest(hits)
    clauses = Clause.objects.filter(pk__in=ids).select_related("document__version__service")
    return list(clauses.prefetch_related("findings").order_by("-pk"))


def _candidates(workspace: Workspace, query: Query) -> QuerySet[Clause]:
    clauses = scoped(workspace, Clause)
    if query.document:
        clauses = clauses.filter(document=query.document)
    elif not query.earlier_versions:
        clauses = clauses.exclude(document__in=superseded(workspace))
    wanted = {"category": query.category, "rationale_id": query.rationale, "level__gte": query.level}
    if wanted := {name: value for name, value in wanted.items() if value}:
        clauses = clauses.filter(Exists(scoped(workspace, Finding).filter(clause=OuterRef("pk"), **wanted)))
    return clauses


def _through_index(candidates: QuerySet[Clause], hits: QuerySet[Clause], query: Query) -> list[int]:
    """Common words fill a page from the newest clauses, and the word index is quick for the rest.

    Left to choose, the planner walks the whole table for common words that seldom meet.
    """
    oldest_recent = candidates.order_by("-pk").values_list("pk", flat=True)[_RECENT : _RECENT + 1].first()
    recent = _newest(hits.filter(pk__gt=oldest_recent or 0))
    if len(recent) > PAGE or oldest_recent is None:
        return recent
    words = [word + ":*" * _is_stem(word) for term in query.terms for word in term]
    indexed = RawSQL(f"{_INDEXED} @@ to_tsquery('simple', %s)", [" & ".join(words)], BooleanField())
    return list(hits.filter(indexed).order_by((F("pk") + 0).desc()).values_list("pk", flat=True)[: PAGE + 1])


def _newest(clauses: QuerySet[Clause]) -> list[int]:
    return list(clauses.order_by("-pk").values_list("pk", flat=True)[: PAGE + 1])


def _is_stem(word: str) -> bool:
    return len(word) >= _SHORTEST_STEM and word.isalpha()
