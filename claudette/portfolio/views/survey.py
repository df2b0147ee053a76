"""Pages about many contracts at once."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from claudette.accounts.access import MemberRequest, requires, scoped, search_words
from claudette.accounts.models import Role
from claudette.analysis.exports import ExportError
from claudette.analysis.exports.characters import pieces
from claudette.analysis.exports.presenting import category_in
from claudette.documents.configuration import current_draft
from claudette.documents.models import READ, Document
from claudette.documents.reports import readable
from claudette.documents.views.guard import for_document, reader_language
from claudette.portfolio import heatmap
from claudette.portfolio.downloads import download_all
from claudette.portfolio.forms import SearchForm
from claudette.portfolio.heatmap import Cell, Topic, topic_named
from claudette.portfolio.models import Version
from claudette.portfolio.search import Query, Results, search
from claudette.portfolio.versions import superseded
from rationales.translations import translated_rationale


@requires(Role.VIEWER)
def heat_map(request: MemberRequest) -> HttpResponseBase:
    categories = current_draft(request.workspace).categories()
    headings, sort = heatmap.topics(categories, reader_language()), request.GET.get("sort", "")
    having, ranked = (
        topic_named(key, headings) for key in (request.GET.get("category", ""), sort.removeprefix("-"))
    )
    sort = sort if ranked or sort.removeprefix("-") in ("name", "date", "") else ""
    everything = Topic("", _("All findings"), list(categories))
    documents = heatmap.contracts(
        request.workspace, search_words(request), having, "clearly" in request.GET, sort, ranked or everything
    )
    if (format := request.GET.get("download")) in ("csv", "xlsx"):
        try:
            return download_all(documents, str(format), reader_language(), current_draft(request.workspace))
        except ExportError as error:
            messages.error(request, str(error))
            return redirect("portfolio:heat_map")
    # A heading opens into its categories when it is asked for, or when one of them filters or sorts the map.
    wanted = request.GET.get("open")
    opened = [
        heading
        for heading in headings
        if wanted in ("all", heading.key)
        or (wanted is None and (having in heading.parts or ranked in heading.parts))
    ]
    columns = [part for heading in opened for part in heading.parts] or headings
    page = Paginator(documents.select_related("version__service"), 50).get_page(request.GET.get("page"))
    unread = Version.objects.filter(service__versions__document__in=list(page)).exclude(
        document__status__in=READ
    )
    newest_unread = {version.service_id: version for version in unread.select_related("document")}
    titles = {"name": _("Contract"), "date": _("Date")} | {
        topic.key: topic.name for topic in (everything, *columns)
    }
    context = {
        "page": page,
        "lines": [
            (
                each,
                [Cell.of(each, topic) for topic in (everything, *columns) if each.readable],
                _newer(each, newest_unread),
            )
            for each in page
        ],
        "headings": headings,
        "opened": opened,
        "columns": [(key, f"-{key}", name) for key, name in titles.items()],
        "sort": sort,
        "filtered": any(request.GET.get(name) for name in ("q", "category", "clearly")),
    }
    return render(request, "portfolio/heat_map.html", context)


def _newer(document: Document, unread: dict[int, Version]) -> Version | None:
    own = getattr(document, "version", None)
    other = own and unread.get(own.service_id)
    return other if own and other and (other.date, other.pk) > (own.date, own.pk) else None


@requires(Role.VIEWER)
def clauses(request: MemberRequest) -> HttpResponse:
    form, draft, language = SearchForm(request.GET), current_draft(request.workspace), reader_language()
    headings = heatmap.topics(draft.categories(), language)
    query = form.query(headings) if form.is_valid() else Query()
    askable = query.terms or (not query.text and (query.of_findings or query.document))
    found = search(request.workspace, query, form.cleaned_data["before"]) if askable else Results([], None)
    memory = {key: each for key, each in draft.memory().items() if not each.is_safeguard}
    wording = {key: translated_rationale(key, each.text, language) for key, each in memory.items()}
    context = {
        "form": form,
        "query": query,
        "asked": askable or query.text,
        "document": query.document and scoped(request.workspace, Document).filter(pk=query.document).first(),
        "hits": [
            (
                clause,
                list(pieces(text, 0, query.matches(text))),
                [
                    (finding, category_in(finding.category, language), wording.get(finding.rationale_id, ""))
                    for finding in sorted(clause.findings.all(), key=lambda finding: -finding.standing)
                    if finding.standing
                ],
            )
            for clause in found.clauses
            for text in [f"{clause.text} {clause.items}".strip() if clause.findings.all() else clause.text]
        ],
        "results": found,
        "unchecked": query.categories
        and _searched(request, query)
        .exclude(heatmap.checked_for(request.workspace, query.categories))
        .count(),
        "headings": headings,
        "rationales": [
            (part.name, [(key, wording[key]) for key in memory if memory[key].category == part.key])
            for heading in headings
            for part in heading.parts
        ],
    }
    return render(request, "portfolio/search.html", context)


def _searched(request: MemberRequest, query: Query) -> QuerySet[Document]:
    documents = readable(request.workspace)
    if query.document:
        return documents.filter(pk=query.document)
    return documents if query.earlier_versions else documents.exclude(pk__in=superseded(request.workspace))


@for_document(Role.VIEWER)
def standing(request: MemberRequest, document: Document) -> HttpResponse:
    rows = heatmap.places(
        document, heatmap.topics(current_draft(request.workspace).categories(), reader_language())
    )
    return render(request, "portfolio/standing.html", {"document": document, "rows": rows})
