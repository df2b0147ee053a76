"""Where a contract stands among the workspace's others."""

from dataclasses import dataclass
from statistics import median_low

from django.db.models import Count, F, Q, QuerySet
from django.utils.translation import gettext as _

from claudette.documents.models import Document
from claudette.portfolio.models import Version
from claudette.portfolio.versions import current_documents
from rationales import Category


@dataclass(frozen=True, slots=True)
class Place:
    """One count of this contract's, against the same count in the others."""

    name: str
    own: int
    others: list[int]
    category: str = ""

    @property
    def median(self) -> int:
        return median_low(self.others)

    @property
    def fewer(self) -> int:
        return sum(count < self.own for count in self.others)

    @property
    def with_any(self) -> int:
        return sum(count > 0 for count in self.others)


def peers(document: Document) -> QuerySet[Document]:
    """Other services' current contracts. Counts from a partly read text cannot be compared."""
    if document.status != Document.Status.ANALYZED:
        return Document.objects.none()
    own_versions = Version.objects.filter(service__versions__document=document).values("document")
    others = current_documents(document.workspace).filter(status=Document.Status.ANALYZED)
    return others.exclude(pk=document.pk).exclude(pk__in=own_versions)


def rank(document: Document) -> dict[str, int]:
    """How many `others` there are, and how many of them have `fewer` and `more` findings."""
    own = document.potentially_count + document.clearly_count
    counted = peers(document).annotate(total=F("potentially_count") + F("clearly_count"))
    return counted.aggregate(
        others=Count("pk"),
        fewer=Count("pk", filter=Q(total__lt=own)),
        more=Count("pk", filter=Q(total__gt=own)),
    )


def places(document: Document, categories: dict[str, Category]) -> list[Place]:
    others = peers(document).values_list("potentially_count", "clearly_count", "tally")
    if not others:
        return []
    potentially, clearly, tallies = zip(*others, strict=True)
    totals = [sum(counts) for counts in zip(potentially, clearly, strict=True)]
    return [
        Place(_("All findings"), document.potentially_count + document.clearly_count, totals),
        Place(_("Clearly unfair"), document.clearly_count, list(clearly)),
        *(
            Place(
                category.name, sum(document.tally.get(key, ())), [sum(t.get(key, ())) for t in tallies], key
            )
            for key, category in categories.items()
        ),
    ]
