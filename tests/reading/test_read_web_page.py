import html
import json
from email.message import EmailMessage

import pytest

from claudette.reading.document import LEFT_OUT
from tests.reading.files import lines_of, reading_of, refusal

FIRST = (
    "By using the service you agree to these terms, and to every policy that they mention from time to time."
)
LAST = "We may terminate your account at any time, and we are not liable for any damages that follow from it."
SMALL = "All sales are final."
BODY = f"<p>{FIRST}</p><p>{LAST}</p>"
LINKS = "<ul><li><a href=/>Home</a><li><a href=/shop>Shop</a><li><a href=/jobs>Jobs</a></ul>"
BANNER = "<p>We use cookies to improve this site. By browsing you accept them.</p><button>Accept all</button>"


def page(body):
    return f"<!doctype html><html><head><title>Acme</title></head><body>{body}</body></html>"


@pytest.mark.parametrize(
    "layout",
    [
        "<form id=aspnetForm><input type=hidden value=abc>{}</form>",
        "<div class='header-wrapper has-sidebar'>{}</div>",
        "<div id=footer-legal>{}</div>",
        "<footer>{}</footer>",
        "<nav>{}</nav>",
        "<div class='cookie-consent-open'>{}</div>",
        "<div role=dialog class=modal aria-hidden=true>{}<button></button></div>",
        "<table><tr><td>{}</td><td></td></tr></table>",
        "<noscript>{}</noscript>",
        "<template shadowrootmode=open>{}</template>",
        "<x-terms><font><span>{}</span></font></x-terms>",
    ],
)
def test_terms_are_kept_whatever_wraps_them(layout):
    assert lines_of(page(f"<nav>{LINKS}</nav>{layout.format(BODY)}<footer>{LINKS}© Acme</footer>")) == [
        FIRST,
        LAST,
    ]


@pytest.mark.parametrize("place", ["{0}{1}{0}", "{0}{1}", "{1}{0}"])
@pytest.mark.parametrize(
    "part",
    [
        "<details><summary>More</summary>{}</details>",
        "<div role=tabpanel hidden style='display:none'>{}</div>",
        "<div class=accordion-header><button>{}</button></div>",
        "<section><footer>{}</footer></section>",
        "<header>{}</header>",
        "<aside class=sidebar-note>{}</aside>",
        "<section id=cookies><h2>Cookies</h2>{}</section>",
        "<dl><dt>Refunds<dd>{}</dl>",
    ],
)
def test_one_small_clause_is_kept_wherever_it_is_in_the_terms(part, place):
    assert SMALL in lines_of(page(f"<main>{place.format(BODY, part.format(SMALL))}</main>"))


@pytest.mark.parametrize("tag", ["header", "aside", "footer"])
def test_a_clause_outside_the_main_text_is_kept(tag):
    clause = "We may suspend your account at any time."

    assert clause in lines_of(page(f"<main>{BODY}</main><{tag}>{clause}</{tag}>"))


def test_the_title_above_a_linked_table_of_contents_is_kept():
    assert lines_of(page(f"<h1>Terms</h1><p>May 2025</p>{LINKS}{BODY}"))[:2] == ["Terms", "May 2025"]


def test_inline_elements_that_only_styles_set_apart():
    assert lines_of("<p><span>9.1</span><span>We may leave.</span><b>You</b> may not.</p>") == [
        "9.1 We may leave. You may not."
    ]


def test_a_clause_about_cookies_is_no_banner():
    clause = "By using the site you consent to cookies, as our <a href=/c>Acceptable Use Policy</a> explains."

    assert (
        "consent to cookies"
        in reading_of(page(f"<div>{BODY}<div id=cookies>{clause}</div>{BODY}</div>")).text
    )


@pytest.mark.parametrize(
    "chrome",
    [
        f"<div id=onetrust-banner>{BANNER}</div>",
        f"<div class=x91>{BANNER}</div>",
        f"<div class=site-footer>{LINKS}<p>Acme makes the best widgets in the whole wide world.</p></div>",
        f"<div>{LINKS}</div>",
        "<script>let a = 'We may sell your data to anyone.'</script><style>p {}</style>",
        "<select><option>English<option>Deutsch</select>",
    ],
)
def test_navigation_footers_scripts_and_banners_are_dropped(chrome):
    assert lines_of(page(f"{chrome}<div>{BODY}</div>{chrome}")) == [FIRST, LAST]


def test_lists_tables_and_line_breaks():
    markup = (
        "<ol start=3><li><p>You must not:</p><ol type=a><li>lie;<li>che<b>at</b>.</ol><li>4. Pay us.</ol>"
        "<table><tr><th>Plan<th>Fee<tr><td>4.1<td>Fees are due.</table>Acme<br>Dublin<pre>One.\n\nTwo.</pre>"
    )

    assert lines_of(markup) == [
        *("3. You must not:", "a. lie;", "b. cheat.", "4. Pay us.", "Plan | Fee", "4.1 Fees are due."),
        *("Acme", "Dublin", "One.", "Two."),
    ]


def test_a_section_that_loads_only_when_opened_gets_a_notice():
    section = "<h3><button aria-expanded=false aria-controls=p>Fees</button></h3><div id=p hidden>{}</div>"

    assert "collapsed" in reading_of(page(BODY + section.format(""))).notices[0]
    assert reading_of(page(BODY + section.format(SMALL))).notices == []


def test_mhtml_with_the_terms_in_a_frame():
    archive = EmailMessage()
    archive.set_content(page("<iframe src=cid:terms></iframe>"), subtype="html")
    archive.add_related(page(f"{BODY}<p>Café rules apply.</p>"), subtype="html", cte="quoted-printable")

    assert lines_of(bytes(archive)) == [FIRST, LAST, "Café rules apply."]
    assert refusal(bytes(archive)[:-80]).code == "damaged"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("<h1>Just a moment...</h1><script src=/x.js></script>", "bot_wall"),
        ("<p>Please verify you are a human to continue.</p>", "bot_wall"),
        ("<div id=root></div><script src=/app.js></script>", "needs_javascript"),
        (
            f"<nav>{LINKS}</nav><noscript>You must enable JavaScript to run this app.</noscript>",
            "needs_javascript",
        ),
        ("<iframe src=/terms></iframe>", "empty"),
        ("", "empty"),
    ],
)
def test_a_page_without_its_text_says_why(body, code):
    assert refusal(page(body)).code == code


def test_a_page_that_was_cut_short_gets_a_notice():
    assert "stops short" in reading_of(page(BODY)[:-40]).notices[0]


def test_terms_that_go_on_in_a_frame_get_a_notice():
    assert "embeds" in reading_of(page(f"{BODY}<iframe src='/legal/terms.pdf'></iframe>")).notices[0]


@pytest.mark.parametrize(
    "gone",
    [
        "<del>not </del>",
        "<strike><b>not</b> </strike>",
        "<span style='text-decoration: red line-through'>not </span>",
        "<span class='c1 old'>not </span>",
        "<span style='display:none;mso-hide:all'>not </span>",
        "<span hidden>not </span>",
        "<span class=gone>not </span>",
    ],
)
def test_what_a_reader_sees_as_deleted_is_left_out_and_said_to_be(gone):
    styles = (
        "<style>@media print{.c1{color:red}}span.old{text-decoration:line-through}.gone{display:none}</style>"
    )
    reading = reading_of(page(styles + BODY.replace("We may ", f"We may {gone}")))

    assert (reading.text, reading.remarks, reading.notices) == (f"{FIRST}\n\n{LAST}", [LEFT_OUT], [])


@pytest.mark.parametrize(
    "part",
    [
        "<p><span class=read-more style='display:none'>{}</span></p>",
        "<p id=refunds hidden>{}</p>",
        "<style>@media (max-width:9em){{.wide{{display:none}}}}</style><p class=wide>{}</p>",
        "<style>.a{{display:none}}.open .a{{display:block}}</style><p class=a>{}</p>",
        "<p><ins>{}</ins></p>",
    ],
)
def test_what_a_reader_can_open_is_kept(part):
    assert lines_of(page(BODY + part.format(SMALL) + BODY))[2] == SMALL


@pytest.mark.parametrize(
    "holder",
    [
        "<x-a><template shadowrootmode=open><p>All sales are final.</p></template></x-a>",
        "<div><template shadowrootmode=closed><p>All <slot name=a></slot> are <slot></slot>.</p></template>"
        "final<b slot=a>sales</b></div>",
        f"<iframe src=/terms srcdoc='{html.escape(page(SMALL))}'></iframe>",
    ],
)
def test_shadow_roots_and_inline_frames_are_read_in_place(holder):
    reading = reading_of(page(f"<p>{FIRST}</p>{holder}<p>{LAST}</p>"))

    assert (reading.text.split("\n\n"), reading.notices) == ([FIRST, SMALL, LAST], [])


def rich_text(text):
    words = [
        {"nodeType": "text", "value": text[:9]},
        {"nodeType": "hyperlink", "content": [{"value": text[9:]}]},
    ]
    return {"nodeType": "paragraph", "content": words}


def as_json(content):
    data = {"menu": ["Sign in to your account"], "page": {"slug": "terms", "content": content}}
    return json.dumps(data).replace("<", r"\u003c")


STREAM = "1:" + json.dumps([["$", "p", None, {"children": text}] for text in (FIRST, SMALL, LAST)]) + "\n"


@pytest.mark.parametrize(
    "script",
    [
        f"<script type=application/json>{as_json(f'<p>{FIRST}</p><p>{SMALL}</p><p>{LAST}</p>')}</script>",
        f"<script>window.state = {as_json([{'text': text} for text in (FIRST, SMALL, LAST)])};</script>",
        f"<script>start(JSON.parse({json.dumps(as_json([FIRST, SMALL, LAST] * 2))}))</script>",
        f"<script type=application/json>{as_json(list(map(rich_text, (FIRST, SMALL, LAST))))}</script>",
        f"<script>window.state={{page:{{id:1,body:'<p>{FIRST}</p><p>{SMALL}</p><p>{LAST}</p>'}}}}</script>",
        "".join(f"<script>f.push([1,{json.dumps(part)}])</script>" for part in (STREAM[:60], STREAM[60:])),
    ],
    ids=range(6),
)
def test_terms_that_are_only_in_the_pages_data(script):
    reading = reading_of(page(f"<nav>{LINKS}</nav><div id=root></div>{script}"))

    assert reading.text.split("\n\n") == [FIRST, SMALL, LAST]
    assert "embedded" in reading.remarks[0]


def test_data_is_not_read_beside_the_terms_themselves():
    assert lines_of(page(f"{BODY}<script type=application/json>{as_json(BODY * 2)}</script>")) == [
        FIRST,
        LAST,
    ]
