"""Pages about many contracts at once."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from claudette.accounts.access import MemberRequest, requires, scoped, search_words
from claudette.accounts.models import Role
from claudette.analysis.exports import ExportError
from claudette.analysis.exports.characters import pieces
from claudette.documents.configuration import current_draft
from claudette.documents.models import Document
from claudette.portfolio import heatmap
from claudette.portfolio.downloads import download_all
from claudette.portfolio.forms import SearchForm
from claudette.portfolio.search import Query, Results, search
from claudette.portfolio.standing import places


@requires(Role.VIEWER)
def heat_map(request: MemberRequest) -> HttpResponseBase:
    categories = current_draft(request.workspace).categories()
    category, sort = request.GET.get("category", ""), request.GET.get("sort", "")
    sort = sort if sort.removeprefix("-") in ("name", "date", "", *categories) else ""
    documents = heatmap.contracts(
        request.workspace,
        words=search_words(request),
        category=category if category in categories else "",
        clearly="clearly" in request.GET,
        sort=sort,
    )
    if (format := request.GET.get("download")) in ("csv", "xlsx"):
        try:
            return download_all(documents, str(format))
        except ExportError as error:
            messages.error(request, str(error))
            return redirect("portfolio:heat_map")
    page = Paginator(documents.select_related("version__service"), 50).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "lines": heatmap.lines(page, categories),
        "categories": categories.values(),
        "sort": sort,
        "filtered": any(request.GET.get(name) for name in ("q", "category", "clearly")),
    }
    return render(request, "portfolio/heat_map.html", context)


@requires(Role.VIEWER)
def clauses(request: MemberRequest) -> HttpResponse:
    form, draft = SearchForm(request.GET), current_draft(request.workspace)
    query = form.query() if form.is_valid() else Query()
    asked = bool(query.terms or query.category or query.rationale or query.level or query.document)
    found = search(request.workspace, query, form.cleaned_data["before"]) if asked else Results([], None)
    memory = draft.memory()
    context = {
        "form": form,
        "query": query,
        "asked": asked,
        "document": scoped(request.workspace, Document).filter(pk=query.document).first()
        if query.document
        else None,
        "hits": [
            (
                clause,
                list(pieces(clause.text, 0, query.matches(clause.text))),
                [(finding, memory.get(finding.rationale_id)) for finding in clause.findings.all()],
            )
            for clause in found.clauses
        ],
        "results": found,
        "categories": draft.categories().values(),
        "rationales": sorted(memory.values(), key=lambda rationale: rationale.category),
    }
    return render(request, "portfolio/search.html", context)


@requires(Role.VIEWER)
def standing(request: MemberRequest, pk: UUID) -> HttpResponse:
    document = get_object_or_404(scoped(request.workspace, Document), pk=pk)
    context = {
        "document": document,
        "places": places(document, current_draft(request.workspace).categories()),
    }
    return render(request, "portfolio/standing.html", context)
