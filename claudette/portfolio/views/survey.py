"""Pages about many contracts at once."""

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from claudette.accounts.access import MemberRequest, page_of, requires, scoped, search_words
from claudette.accounts.models import Role
from claudette.analysis.exports import ExportError
from claudette.analysis.exports.characters import pieces
from claudette.documents.configuration import current_draft
from claudette.documents.models import Document, IndexedClause
from claudette.documents.reports import readable
from claudette.documents.views.guard import for_document, reader_language, telling
from claudette.portfolio import heatmap
from claudette.portfolio.downloads import download_all
from claudette.portfolio.forms import SearchForm
from claudette.portfolio.heatmap import Cell, Topic, topic_named
from claudette.portfolio.search import Query, Results, search
from claudette.portfolio.versions import newer_versions
from claudette.review.leasing import note_reader
from rationales import Rationale


@requires(Role.VIEWER)
def heat_map(request: MemberRequest) -> HttpResponseBase:
    known, asked = current_draft(request.workspace), request.GET
    headings, sort = heatmap.topics(known.categories()), asked.get("sort", "")
    having = topic_named(asked.get("category", ""), headings)
    ranked = topic_named(sort.removeprefix("-"), headings)
    sort = sort if ranked or sort.removeprefix("-") in ("name", "date", "") else ""
    everything = Topic("", _("All findings"), list(known.categories()))
    documents = heatmap.contracts(
        request.workspace, search_words(request), having, "clearly" in asked, sort, ranked or everything
    )
    if (format := asked.get("download", "")) in ("csv", "xlsx"):
        with telling(request, ExportError):
            response = download_all(documents, format, reader_language(), known)
            note_reader(request, document__in=documents)
            return response
        return redirect("portfolio:heat_map")
    # A heading opens into its categories when it is asked for, or when one of them filters or sorts the map.
    if "open" in asked:
        opened = [heading for heading in headings if asked["open"] in ("all", heading.key)]
    else:
        opened = [heading for heading in headings if having in heading.parts or ranked in heading.parts]
    columns = [everything, *([part for heading in opened for part in heading.parts] or headings)]
    page = page_of(request, documents.select_related("version__service"), 50)
    newer = newer_versions(list(page))
    cells = {each: [Cell.of(each, topic) for topic in columns] for each in page if each.readable}
    titles = {"name": _("Contract"), "date": _("Date")} | {topic.key: topic.name for topic in columns}
    context = {
        "page": page,
        "lines": [(each, cells.get(each), newer.get(each.pk)) for each in page],
        "headings": headings,
        "opened": opened,
        "columns": [(key, f"-{key}", name) for key, name in titles.items()],
        "sort": sort,
        "filtered": any(asked.get(name) for name in ("q", "category", "clearly")),
    }
    return render(request, "portfolio/heat_map.html", context)


@requires(Role.VIEWER)
def clauses(request: MemberRequest) -> HttpResponse:
    workspace, form = request.workspace, SearchForm(request.GET)
    known = current_draft(workspace)
    headings, memory = heatmap.topics(known.categories()), known.memory()
    query = form.query(headings) if form.is_valid() else Query()
    askable = query.terms or (not query.text and (query.of_findings or query.document))
    found = search(workspace, query, form.cleaned_data["before"]) if askable else Results([], None)
    note_reader(request, pk__in=[clause.pk for clause in found.clauses])
    context = {
        "form": form,
        "query": query,
        "asked": askable or query.text,
        "document": query.document and scoped(workspace, Document).filter(pk=query.document).first(),
        "hits": [_hit(clause, query, memory) for clause in found.clauses],
        "results": found,
        "headings": headings,
        "rationales": memory.values(),
    }
    if query.categories:
        searched = query.within(workspace, readable(workspace), "pk")
        context["unchecked"] = searched.exclude(heatmap.checked_for(workspace, query.categories)).count()
    return render(request, "portfolio/search.html", context)


def _hit(clause: IndexedClause, query: Query, memory: dict[str, Rationale]) -> tuple[object, ...]:
    """The clause, its words with the matches marked, and its findings with their first rationales."""
    findings = sorted(clause.findings.all(), key=lambda finding: -finding.standing)
    text = f"{clause.text} {clause.items}".strip() if findings else clause.text
    reasons = [(finding, memory.get(finding.rationale_id)) for finding in findings if finding.standing]
    return clause, list(pieces(text, 0, query.matches(text))), reasons


@for_document(Role.VIEWER)
def standing(request: MemberRequest, document: Document) -> HttpResponse:
    rows = heatmap.places(document, heatmap.topics(current_draft(request.workspace).categories()))
    return render(request, "portfolio/standing.html", {"document": document, "rows": rows})
