from collections import defaultdict

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from claudette.accounts.access import MemberRequest, requires, scoped, search_words
from claudette.accounts.models import Role
from claudette.documents.models import Finding
from claudette.documents.progress import worker_problem
from claudette.home import corpora_folder
from claudette.knowledge import catalogue, grouping
from claudette.knowledge.catalogue import Entry
from rationales import CATEGORIES, dump_pack, expert_wording

PER_PAGE = 150
SHOWN = {
    "": lambda entry: not entry.retired,
    "own": lambda entry: entry.own and not entry.retired,
    "retired": lambda entry: entry.retired,
}


def entry_or_404(request: MemberRequest, key: str) -> Entry:
    if entry := catalogue.entries(request.workspace).get(key):
        return entry
    raise Http404


@requires(Role.VIEWER)
@require_safe
def index(request: MemberRequest) -> HttpResponse:
    entries, experts = catalogue.entries(request.workspace), expert_wording(corpora_folder())
    categories = catalogue.categories(entries)
    words = [word.casefold() for word in search_words(request)]
    shown = SHOWN.get(request.GET.get("show", ""), SHOWN[""])
    by_category = defaultdict(list)
    for key, entry in entries.items():
        searched = f"{key} {entry.category.name} {entry.rationale.text} {experts.get(key, '')}".casefold()
        wanted = request.GET.get("category", "") in ("", entry.category.id)
        if wanted and shown(entry) and all(word in searched for word in words):
            by_category[entry.category.id].append(entry)
    findings = (
        scoped(request.workspace, Finding)
        .filter(level__gt=0)
        .values_list("rationale_id")
        .annotate(Count("pk"))
    )
    leads = dict(findings)
    rows = [(entry, leads.get(entry.rationale.id, 0)) for key in categories for entry in by_category[key]]
    in_force = {entry.category.id for entry in entries.values() if not entry.retired}
    context = {
        "page": Paginator(rows, PER_PAGE).get_page(request.GET.get("page")),
        "categories": categories.values(),
        "emptied": [each.name for each in CATEGORIES.values() if each.id not in in_force],
    }
    return render(request, "knowledge/index.html", context)


@requires(Role.VIEWER)
@require_safe
def detail(request: MemberRequest, key: str) -> HttpResponse:
    entry = entry_or_404(request, key)
    findings = scoped(request.workspace, Finding).filter(rationale_id=key, level__gt=0)
    context = {
        "entry": entry,
        "expert_wording": expert_wording(corpora_folder()).get(key),
        "has_expert_ground": entry.built_in and any(ground.by_experts for ground in entry.category.grounds),
        "page": Paginator(catalogue.history(request.workspace, entry), 20).get_page(request.GET.get("page")),
        "finding_count": findings.count(),
        "findings": findings.select_related("clause", "document").order_by("-pk")[:3],
    }
    return render(request, "knowledge/detail.html", context)


@requires(Role.EXPERT)
@require_safe
def unexplained(request: MemberRequest) -> HttpResponse:
    job = grouping.current_grouping(request.workspace)
    context = {
        "job": job,
        "problem": job and (worker_problem(job.queue) if job.pending else job.error),
        "groups": grouping.groups_of(job) if job else [],
        "limit": grouping.MAX_CLAUSES,
    }
    return render(request, "knowledge/unexplained.html", context)


@requires(Role.VIEWER)
@require_safe
def export(request: MemberRequest) -> HttpResponse:
    entries = catalogue.entries(request.workspace)
    everything = [entry.rationale for entry in entries.values() if not entry.retired]
    pack = dump_pack(catalogue.own_rationales(entries) if "own" in request.GET else everything)
    if not pack:
        messages.info(request, "There are no such rationales to export.")
        return redirect("knowledge:index")
    if retired := catalogue.retired_built_ins(entries):
        pack = f"# A pack cannot retire a rationale. Use it with: --without {','.join(retired)}\n\n{pack}"
    headers = {"Content-Disposition": 'attachment; filename="rationales.toml"'}
    return HttpResponse(pack, content_type="application/toml; charset=utf-8", headers=headers)
