"""Finding clauses by words, category or rationale, newest first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import BooleanField, F, Q, QuerySet
from django.db.models.expressions import RawSQL

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.documents.models import IndexedClause, IndexedFinding
from claudette.portfolio.versions import superseded

PAGE = 30
_SAMPLE = 1_500
_FINDINGS = 5_000  # that are read for one page
_READS = 2_000
_SCAN = 30_000  # clauses that SQLite reads for one page
_SHORTEST_STEM = 4
_WORD = re.compile(r"[^\W_]+|[$¢£¥\u20a0-\u20bf%§©®™]")
# The migration indexes this expression. Punctuation goes, or PostgreSQL would take "and/or" for a path.
_INDEXED = "to_tsvector('simple', translate(left(documents_clause.text, 50000), '/.@-:<>&~+', '          '))"
_OVERLONG = "octet_length(documents_clause.text) > 50000"


@dataclass(frozen=True, slots=True)
class Query:
    text: str = ""  # words, and phrases in quotes
    categories: Sequence[str] = ()
    rationale: str = ""
    level: int = 0  # the least
    document: UUID | None = None
    earlier_versions: bool = False

    @property
    def terms(self) -> list[list[str]]:
        terms = re.findall(r'["“„][^"“”]*["“”]|\S+', self.text)
        return [words for term in terms[:10] if (words := _WORD.findall(term))]

    @property
    def of_findings(self) -> dict[str, Any]:
        wanted = {
            "category__in": self.categories,
            "rationale_id": self.rationale,
            "standing__gte": self.level,
        }
        given = {name: value for name, value in wanted.items() if value}
        return given and {"standing__gte": 2} | given

    def within(self, workspace: Workspace, rows: QuerySet, document: str = "document") -> QuerySet:
        """Those of the documents that are searched. `document` is the field that names a row's."""
        if self.document:
            return rows.filter(**{document: self.document})
        return rows if self.earlier_versions else rows.exclude(**{f"{document}__in": superseded(workspace)})

    def matches(self, text: str) -> list[tuple[int, int]]:
        return [found.span(1) for term in self.terms for found in re.finditer(_pattern(term), text, re.I)]


@dataclass(frozen=True, slots=True)
class Results:
    clauses: list[IndexedClause]
    before: int | None  # where to go on, unless every clause has been searched

    @property
    def cut_short(self) -> bool:
        """The search stopped to answer in time, and not because the page is full."""
        return self.before is not None and len(self.clauses) < PAGE


def search(workspace: Workspace, query: Query, before: int | None = None) -> Results:
    """A page of clauses with ids under `before`. It does bounded work, however the words are spread."""
    ids, reached = _in_newest(workspace, query, before)
    if len(ids) <= PAGE and reached and not query.of_findings:
        older, reached = _in_older(workspace, query, reached)
        ids += older
    clauses = IndexedClause.objects.filter(pk__in=ids[:PAGE]).select_related("document__version__service")
    page = list(clauses.prefetch_related("findings").order_by("-pk"))
    return Results(page, ids[PAGE - 1] if len(ids) > PAGE else reached)


def _in_newest(workspace: Workspace, query: Query, before: int | None) -> tuple[list[int], int | None]:
    """Common words fill a page from the newest candidates. Also gives the last id tried, if more remain."""
    rows, key = (IndexedFinding, "clause_id") if query.of_findings else (IndexedClause, "id")
    candidates = query.within(workspace, scoped(workspace, rows)).filter(**query.of_findings)
    if before:
        candidates = candidates.filter(**{f"{key}__lt": before})
    # Without words, still more than a page: a clause may have several findings.
    count = (_FINDINGS if query.of_findings else _SAMPLE) if query.terms else 10 * PAGE
    newest = list(candidates.order_by(f"-{key}").values_list(key, flat=True)[:count])
    hits = _with_words(IndexedClause.objects.filter(pk__in=newest), query.terms, bool(query.of_findings))
    return _page_of(hits), newest[-1] if len(newest) == count else None


def _in_older(workspace: Workspace, query: Query, before: int) -> tuple[list[int], int | None]:
    clauses = scoped(workspace, IndexedClause).filter(pk__lt=before)
    hits = _with_words(query.within(workspace, clauses), query.terms)
    older = clauses.order_by("-pk").values_list("pk", flat=True)
    words = [word for term in query.terms for word in term if word.isalnum()]
    if connection.vendor != "postgresql" or not words:
        floor = older[_SCAN : _SCAN + 1].first()
        return _page_of(hits.filter(pk__gte=floor or 0)), floor
    # The index finds clauses that have all the words, and each must then be read. Going by how many of
    # the next clauses have them, take as long a stretch as holds `_READS`: for rare words, everything.
    sample = older[_SAMPLE : _SAMPLE + 1].first()
    having = sample and _with_words(older.filter(pk__gt=sample), [[word] for word in words]).count()
    floor = max(before - (before - sample) * _READS // having, 0) if sample and having else 0
    wanted = " & ".join(word + ":*" * bool(_ending(word)) for word in words)
    indexed = RawSQL(f"({_INDEXED} @@ to_tsquery('simple', %s) OR {_OVERLONG})", [wanted], BooleanField())
    with transaction.atomic(), connection.cursor() as cursor:
        # With less memory the index remembers only pages, and every clause on them is parsed again.
        cursor.execute("SET LOCAL work_mem = '64MB'; SET LOCAL jit = off")
        return _page_of(hits.filter(indexed, pk__gte=floor)), floor or None


def _with_words(clauses: QuerySet, terms: list[list[str]], in_lists: bool = False) -> QuerySet:
    """A finding on a lead-in may stand for its list, so the items' words can count too."""
    for pattern in map(_pattern, terms):
        clauses = clauses.filter(Q(text__iregex=pattern) | (Q(items__iregex=pattern) if in_lists else Q()))
    return clauses


def _page_of(clauses: QuerySet[IndexedClause]) -> list[int]:
    """One id more than a page. Adding 0 keeps the planner from walking the whole table in order of id."""
    return list(clauses.order_by((F("pk") + 0).desc()).values_list("pk", flat=True)[: PAGE + 1])


def _pattern(words: list[str]) -> str:
    """A sign such as "€" needs no gap between it and its neighbours."""
    pattern = re.escape(words[0])
    for previous, word in pairwise(words):
        pattern += (r"\W+" if previous.isalnum() and word.isalnum() else r"\W*") + re.escape(word)
    before, after = r"(?:^|\W)" * words[0].isalnum(), r"(?!\w)" * words[-1].isalnum()
    return f"{before}({pattern}{_ending(words[-1])}){after}"


def _ending(word: str) -> str:
    """A long word matches as a beginning, so "terminat" finds "termination". A short one takes a plural."""
    if not word.isalpha() or len(word) < _SHORTEST_STEM - 1:
        return ""
    return r"\w*" if len(word) >= _SHORTEST_STEM else "(?:e?[sn]|e)?"
