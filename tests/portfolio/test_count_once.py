"""Every screen and file counts what stands after rules and verdicts."""

import csv
import io
import random
from datetime import date

import pytest
from selectolax.lexbor import LexborHTMLParser

from claudette.documents.models import Document, IndexedFinding
from claudette.documents.reports import index_earlier_releases, load_report
from claudette.portfolio.deleting import delete_documents
from claudette.portfolio.models import Service
from claudette.portfolio.versions import add_version
from claudette.review.answers import Answer
from claudette.review.judging import judge
from claudette.review.models import Item
from claudette.review.signing import Signatures
from claudette.review.verdicts import add_verdicts
from tests.analysis.exports.reports import checked_report, full_report
from tests.support.factories import make_document, run_jobs

PRICE, NOTICE, ARBITRATION, LIABILITY = 0, 1, 3, 4  # positions in the full report


def rule(user, document, position, **answer):
    item = Item.of(document.clauses.get(position=position)).stored()
    judge(item, user, Answer.load({"unfair": {}, "fair": []} | answer))


def clearly(category):
    return {category: {"level": 3, "rationales": []}}


def counts(client, document):
    """The clearly unfair findings, wherever they are counted."""

    def page(address, **parameters):
        return LexborHTMLParser(client.get(address, parameters).content)

    def in_table(response):
        rows = csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")))
        return sum(row["level"] == "3" for row in rows)

    return {
        sum(int(each.text().rpartition(" ")[2]) for each in page("/").css("#library .level-3")),
        int(page(document.get_absolute_url()).css_first(".totals .stat").text()),
        sum(int(each.text()) for each in page("/portfolio/").css("tbody .clearly")),
        len(page("/portfolio/search/", level=3).css(".hit .level-3")),
        in_table(client.get(f"/documents/{document.pk}/report/csv/")),
        in_table(client.get("/portfolio/", {"download": "csv"})),
    }


@pytest.mark.parametrize(
    ("position", "answer", "expected"),
    [
        (LIABILITY, {"fair": ["limitation_of_liability"]}, 0),
        (
            LIABILITY,
            {"set_aside": {"limitation_of_liability": {"reason": "safeguarded", "rationales": []}}},
            0,
        ),
        (ARBITRATION, {"unfair": clearly("arbitration")}, 2),
        (ARBITRATION, {"fair": ["arbitration"]}, 1),
        (PRICE, {"unfair": clearly("price_change")}, 2),
        (NOTICE, {"unfair": clearly("penalty")}, 2),
    ],
)
def test_a_verdict_changes_every_count_and_not_the_model_s_findings(
    expert, workspace, position, answer, expected
):
    document = make_document(workspace, full_report())
    by_model = IndexedFinding.objects.filter(level__gt=0).values_list("pk", "level")
    before = set(by_model)
    assert counts(expert, document) == {1}
    rule(expert.user, document, position, **answer)
    assert counts(expert, document) == {expected}
    assert set(by_model.all()) == before


def test_a_verdict_reaches_other_documents_and_goes_with_its_own(expert, workspace):
    judged, earlier = (make_document(workspace, full_report()) for _ in range(2))
    rule(expert.user, judged, LIABILITY, fair=["limitation_of_liability"])
    make_document(workspace, full_report())
    assert [each.clearly_count for each in Document.objects.all()] == [0, 0, 0]
    delete_documents(workspace, Document.objects.filter(pk=judged.pk), None)
    assert [each.clearly_count for each in Document.objects.all()] == [1, 1]
    assert load_report(earlier).clauses[LIABILITY].findings[0].verdict is None


def test_an_index_that_ignored_verdicts_is_brought_up_to_date(expert, workspace):
    document = make_document(workspace, full_report())
    rule(expert.user, document, LIABILITY, fair=["limitation_of_liability"])
    Document.objects.update(restated_at=None, clearly_count=1, checked=[])
    document.clauses.update(key="")
    index_earlier_releases(add_verdicts)
    assert counts(expert, document) == {0}
    assert Document.objects.get().checked and not document.clauses.filter(key="")


def test_a_service_s_summary_follows_a_verdict(expert, workspace):
    service = Service.objects.create(workspace=workspace, name="Acme")
    add_version(service, make_document(workspace, checked_report(["Be kind."])), date(2020, 1, 1))
    new = add_version(service, make_document(workspace, full_report())).document
    run_jobs()
    assert "2 new" in expert.get(service.get_absolute_url()).text
    rule(expert.user, new, PRICE, fair=["price_change"])
    assert "2 new" not in expert.get(service.get_absolute_url()).text
    run_jobs()
    assert "1 new" in expert.get(service.get_absolute_url()).text


def test_a_portfolio_s_table_names_each_signer(expert, workspace):
    make_document(workspace, checked_report(["Be good."], "unsigned"))
    document = make_document(workspace, checked_report(["Be kind."], "signed"))
    signatures = Signatures(document, load_report(document))
    signatures.add(expert.user, signatures.seen)
    table = expert.get("/portfolio/", {"download": "csv"}).getvalue().decode("utf-8-sig")
    signed = {
        row["source"]: str(expert.user) in row["review_status"] for row in csv.DictReader(io.StringIO(table))
    }
    assert signed == {"signed": True, "unsigned": False}


@pytest.mark.parametrize("seed", range(3))
def test_verdict_by_verdict_comes_to_the_same_as_indexing_afresh(expert, annotator, workspace, seed):
    def state():
        rows = IndexedFinding.objects.values_list(
            "document", "clause__position", "category", "level", "standing"
        )
        return [(load_report(each), each.tally) for each in Document.objects.order_by("pk")], sorted(rows)

    chance, documents = random.Random(seed), [make_document(workspace, full_report()) for _ in range(3)]
    topics = {PRICE: "price_change", NOTICE: "penalty", ARBITRATION: "arbitration"}
    for _ in range(15):
        position, category = chance.choice(list(topics.items()))
        aside = {category: {"reason": "safeguarded", "rationales": []}}
        answer = chance.choice([{"fair": [category]}, {"unfair": clearly(category)}, {"set_aside": aside}])
        rule(chance.choice([expert, annotator]).user, chance.choice(documents), position, **answer)
    stepwise = state()
    Document.objects.update(restated_at=None)
    index_earlier_releases(add_verdicts)
    assert state() == stepwise
