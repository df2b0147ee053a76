from collections import defaultdict

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from claudette.accounts.access import MemberRequest, WorkspaceRequest, page_of, requires, scoped, search_words
from claudette.accounts.models import Role
from claudette.analysis.exports.account import by_heading
from claudette.documents.models import IndexedFinding
from claudette.documents.views.guard import reader_language
from claudette.home import corpora_folder
from claudette.knowledge import catalogue, grouping
from claudette.knowledge.catalogue import Entry
from claudette.knowledge.previewing import problem_of
from rationales import dump_pack, expert_wording

PER_PAGE = 150
SHOWN = {
    "": lambda entry: not entry.retired,
    "own": lambda entry: entry.own and not entry.retired,
    "retired": lambda entry: entry.retired,
}


def entry_or_404(request: WorkspaceRequest, key: str) -> Entry:
    if entry := catalogue.entries(request.workspace).get(key):
        return entry
    raise Http404


@requires(Role.VIEWER, only="GET")
def index(request: MemberRequest) -> HttpResponse:
    """Every category under its heading. A search, a filter or a category lists the rationales."""
    entries, experts = catalogue.entries(request.workspace), expert_wording(corpora_folder())
    headings = by_heading(catalogue.categories(entries), reader_language())
    words = [word.casefold() for word in search_words(request)]
    wanted, show = request.GET.get("category", ""), request.GET.get("show", "")
    by_category = defaultdict(list)
    for key, entry in entries.items():
        said = f"{key} {entry.category.name} {entry.rationale.text} {entry.text} {experts.get(key, '')}"
        if SHOWN.get(show, SHOWN[""])(entry) and all(word in said.casefold() for word in words):
            by_category[entry.category.id].append(entry)
    findings = scoped(request.workspace, IndexedFinding).filter(level__gt=0)
    leads = dict(findings.values_list("rationale_id").annotate(Count("pk")))
    listed = [each.id for _heading, own in headings for each in own if wanted in ("", each.id)]
    rows = [(entry, leads.get(entry.rationale.id, 0)) for key in listed for entry in by_category[key]]
    context = {
        "headings": [(name, [(each, len(by_category[each.id])) for each in own]) for name, own in headings],
        "listing": words or wanted or show,
        "page": page_of(request, rows, PER_PAGE),
        "safeguards": _safeguards(entries),
    }
    return render(request, "knowledge/index.html", context)


@requires(Role.VIEWER, only="GET")
def safeguards(request: MemberRequest) -> HttpResponse:
    context = {"safeguards": _safeguards(catalogue.entries(request.workspace))}
    return render(request, "knowledge/safeguards.html", context)


def _safeguards(entries: dict[str, Entry]) -> dict[str, Entry]:
    return {key: entry for key, entry in entries.items() if entry.rationale.is_safeguard}


@requires(Role.VIEWER, only="GET")
def detail(request: MemberRequest, key: str) -> HttpResponse:
    entry, entries = entry_or_404(request, key), catalogue.entries(request.workspace)
    findings = scoped(request.workspace, IndexedFinding).filter(rationale_id=key, level__gt=0)
    needing = {each.category for each in entries.values() if any(key in needed for needed in each.needs)}
    context = {
        "entry": entry,
        "expert_wording": expert_wording(corpora_folder()).get(key),
        "safeguards": _safeguards(entries),
        "passages": [
            (catalogue.PARTS[part], own, own if isinstance(own, tuple) else [own or built_in])
            for part in ("examples", "counterexamples", "remedy", "wording")
            for own, built_in in [(getattr(entry.rationale, part), getattr(entry.ground, part, ""))]
            if own or built_in
        ],
        "needing": sorted(needing, key=lambda category: category.name),
        "page": page_of(request, catalogue.history(request.workspace, entry), 20),
        "finding_count": findings.count(),
        "findings": findings.select_related("clause", "document").order_by("-pk")[:3],
    }
    return render(request, "knowledge/detail.html", context)


@requires(Role.EXPERT, only="GET")
def unexplained(request: MemberRequest) -> HttpResponse:
    job = grouping.current_grouping(request.workspace)
    context = {
        "job": job,
        "problem": job and problem_of(job),
        "groups": grouping.groups_of(job) if job else [],
        "limit": grouping.MAX_CLAUSES,
    }
    return render(request, "knowledge/unexplained.html", context)


@requires(Role.VIEWER, only="GET")
def export(request: MemberRequest) -> HttpResponse:
    entries = catalogue.entries(request.workspace).values()
    pack = dump_pack(each.packed for each in entries if each.own or "own" not in request.GET)
    if not pack:
        messages.info(request, _("There are no such rationales to export."))
        return redirect("knowledge:index")
    headers = {"Content-Disposition": 'attachment; filename="rationales.toml"'}
    return HttpResponse(pack, content_type="application/toml; charset=utf-8", headers=headers)
