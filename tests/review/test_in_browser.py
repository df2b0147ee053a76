from concurrent.futures import ThreadPoolExecutor

import httpx
from django.conf import settings
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from claudette.accounts.models import Role
from claudette.review.models import Judgement, Plan
from claudette.review.settled import settled_judgements
from rationales import CATEGORIES, GROUPS
from tests.support.factories import client_for, make_document, make_member, make_report
from tests.support.judgements import levels_of

CLOSE = ("We may close your account at any time, for any reason.", "TER-24", 3, 0.6)
LIABLE = ("We are not liable for any indirect or consequential damages.", "LTD-1", 2)


def press(page, key):
    """Presses a key that leads to another card, and waits for it."""
    page.locator("#judgement").evaluate("form => form.classList.add('old')")
    page.keyboard.press(key)
    expect(page.locator("#judgement:not(.old)")).to_be_focused()


def search(page, words):
    page.keyboard.press("/")
    page.keyboard.type(words)
    page.keyboard.press("Enter")


def test_two_annotators_and_an_expert_work_by_keyboard(site, open_page):
    ada, ben, eva = (open_page(role) for role in (Role.ANNOTATOR, Role.ANNOTATOR, Role.EXPERT))
    Plan.objects.create(workspace=site.workspace, double_percent=100, audit_percent=0)
    make_document(site.workspace, make_report([CLOSE, LIABLE]))
    ada.goto("/review/")
    ben.goto("/review/")
    expect(ada.locator("#clause")).to_have_text(CLOSE[0])
    expect(ben.locator("#clause")).to_have_text(LIABLE[0])

    press(ada, "r")
    press(ada, "u")
    expect(ada.locator("#clause")).to_have_text(CLOSE[0])
    for key in "xx1l":
        ada.keyboard.press(key)
    search(ada, "opt out arbitration")
    press(ada, "a")
    press(ben, "a")
    expect(ben.locator("#clause")).to_have_text(CLOSE[0])
    press(ben, "r")
    ada.reload()
    press(ada, "a")
    expect(ada.get_by_text("Nothing is waiting for you")).to_be_visible()

    eva.goto("/review/disagreements/")
    press(eva, "q")
    expect(eva.get_by_text("No disagreements")).to_be_visible()
    assert {each.rationale_ids: levels_of(each) for each in settled_judgements(site.workspace)} == {
        ("LTD-1",): {"limitation_of_liability": 2},
        ("A-1", "TER-24"): {"unilateral_termination": 2, "arbitration": 2},
    }


def test_a_whole_document_is_reviewed_and_signed_off(site, page):
    page.goto(f"/review/documents/{make_document(site.workspace).pk}/")
    expect(page.get_by_role("button", name="Sign off")).to_be_disabled()
    press(page, "a")
    press(page, "r")
    page.keyboard.press("j")
    page.keyboard.press("j")
    expect(page.locator("#clause")).to_contain_text("write to us")
    search(page, "jurisdiction")
    press(page, "a")

    expect(page.locator("#outline .state")).to_have_text(["Unfair", "Fair", "Unfair"])
    page.get_by_role("button", name="Sign off").click()
    expect(page.get_by_text(f"Signed off by {page.user}")).to_be_visible()
    expect(page.get_by_text(f"Confirmed by {page.user}")).to_be_visible()


def test_categories_are_found_under_their_groups_and_set_aside_by_keyboard(site, page):
    page.goto(f"/review/documents/{make_document(site.workspace).pk}/")
    page.keyboard.press("g")
    page.keyboard.press("/")
    expect(page.locator("#matches [role=option]:visible")).to_have_count(len(CATEGORIES))
    expect(page.get_by_role("group", name=GROUPS["disputes"])).to_contain_text("Arbitration")
    page.keyboard.press("Escape")
    search(page, "jurisdiction")
    for key in ("m", "Enter"):
        page.keyboard.press(key)
    press(page, "a")

    (settled,) = settled_judgements(site.workspace)
    assert settled.answer.set_aside["unilateral_termination"].reason == "safeguarded"
    assert len(settled.answer.unfair["jurisdiction"].rationales) == 1


def test_people_who_ask_and_send_at_the_same_moment_never_collide(site):
    Plan.objects.create(workspace=site.workspace, double_percent=0)
    make_document(site.workspace, make_report([f"{n}a {n}b {n}c." for n in range(24)]))
    people = [client_for(make_member(site.workspace, Role.ANNOTATOR)) for _ in range(4)]

    def work(person):
        cookies = {settings.SESSION_COOKIE_NAME: person.cookies[settings.SESSION_COOKIE_NAME].value}
        with httpx.Client(cookies=cookies, timeout=60, trust_env=False) as web, ThreadPoolExecutor() as twice:
            page = LexborHTMLParser(web.get(f"{site.url}/review/").raise_for_status().text)
            while page.css("#clause"):
                form = {node.attrs["name"]: node.attrs["value"] for node in page.css("#judgement > input")}
                sent = {
                    "data": form | {"action": "reject", "form_mark": ""},
                    "headers": {"HX-Request": "true"},
                }
                replies = [twice.submit(web.post, f"{site.url}/review/", **sent) for _ in range(2)]
                _, second = (each.result().raise_for_status() for each in replies)
                page = LexborHTMLParser(second.text)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, people))

    judged = list(Judgement.objects.filter(workspace=site.workspace).values_list("item", flat=True))
    assert len(judged) == len(set(judged)) == 24
