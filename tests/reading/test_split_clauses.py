import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.reading import ReadError
from claudette.reading.markers import without_markers
from claudette.reading.sentences import sentence_spans
from tests.reading.files import TERMS, as_text, clauses, contract, lines_of, reading_of


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "9.2(a) We may leave.|See Section 9.2(a).|You may not."),
        ("en", "Acme Inc. (“Acme”) is a U.S. Company.|You deal with Acme Inc.|We own it."),
        (
            "en",
            "Some data, e.g. Location, falls under Art. 6 GDPR.|We may use it at any time.|Changes apply.",
        ),
        ("en", "WE DISCLAIM: (A) ANY LOSS; (B) ANY DELAY OF THIRTY (30) DAYS.|NO LICENCE IS GRANTED."),
        ("en", "We exclude: 4.1. Loss of income; 4.2. Loss of data.|That is all."),
        ("en", 'It is provided "as is."|You bear the risk.[1]|So do others.'),
        (
            "de",
            "Gem. § 3 Abs. 2 gilt dies z. B. ab dem 1. Januar bzw. Februar.|Wir können kündigen.|Sie auch.",
        ),
        ("it", "Vale l'art. 6 del D.Lgs. 206/2005, ad es. Apple.|Possiamo recedere."),
        ("pl", "Zgodnie z art. 6 ust. 1 (np. Apple) przy ul. Polnej.|Możemy wypowiedzieć umowę."),
    ],
)
def test_sentences(language, marked):
    text = marked.replace("|", " ")

    assert [text[start:end] for start, end in sentence_spans(text, language)] == marked.split("|")


def lead_ins(text):
    reading = reading_of(text)
    return {
        reading.text[s.start : s.end]: s.lead_in and reading.text[slice(*s.lead_in)] for s in reading.segments
    }


def test_items_keep_the_lead_in_of_their_own_list():
    found = lead_ins(
        "Be kind. You must not:\n(a) post content that:\n(i) is false;\n(ii) is rude;\n(b) send spam. Ever.\n"
        "We may check.\n1. Fees are due monthly."
    )

    assert found["(ii) is rude;"] == "(a) post content that:"
    assert found["(a) post content that:"] == found["(b) send spam."] == "You must not:"
    assert found["Ever."] is found["We may check."] is found["1. Fees are due monthly."] is None


def test_a_lead_in_does_not_reach_past_a_section_of_prose():
    found = lead_ins("We agree as follows:\n1. Fees\nYou pay monthly.\n2. We may leave.")

    assert found["2. We may leave."] is None


def test_i_after_h_is_a_letter():
    assert lead_ins("You must not:\n(g) lie;\n(h) cheat;\n(i) steal.")["(i) steal."] == "You must not:"


def test_nested_bullets_and_lists_that_lost_their_bullets():
    nested = lead_ins("We exclude:\n- losses of:\n  - data\n- Lost Profits\n\nThat is all.")
    bare = lead_ins("We exclude:\nlost data;\nlost profits.\nThat is all.")

    assert (nested["- data"], nested["- Lost Profits"]) == ("- losses of:", "We exclude:")
    assert (bare["lost profits."], bare["That is all."]) == ("We exclude:", None)


def test_each_clause_knows_its_section():
    reading = reading_of(as_text(TERMS) + b"\n\n4. Governing Law. Irish law applies.")
    sections = {reading.text[s.start : s.end]: s.section for s in reading.segments}

    assert sections["(b) anything that other users post."] == "2. Liability"
    assert sections["Irish law applies."] == "4. Governing Law"


@pytest.mark.parametrize("style", ["## {}", "**{}**", "<h2>{}</h2><p>", "{}"])
@pytest.mark.parametrize(
    "statement",
    [
        "We may close your account at any time.",
        "WE ARE NOT LIABLE FOR ANYTHING",
        "Acme disclaims all warranties",
        "NO REFUNDS FOR ANY REASON WHATSOEVER.",
        "Disputes go to the courts of Delaware.",
    ],
)
def test_a_statement_set_as_a_heading_is_still_judged(style, statement):
    assert statement in clauses(reading_of(style.format(statement) + "\n\nYou agree to these terms."))


@pytest.mark.parametrize(
    "title", ["9. Termination", "LIMITATION OF LIABILITY", "§ 3 Haftung", "What you can do"]
)
def test_a_title_is_not_judged(title):
    assert clauses(reading_of(f"{title}\nYou agree to these terms.")) == ["You agree to these terms."]


def test_wrapping_that_brings_a_number_to_the_start_of_a_line_starts_no_item():
    text = (
        "We are not liable for any loss that falls under Section\n"
        "9.2 of these terms, which includes (a) loss of any data;\n"
        "(b) loss of any profits; and any third-party or inciden-\n"
        "tal loss that you or any of your customers or any third-\n"
        "party may suffer.\n"
    )

    assert clauses(reading_of(text)) == [
        "We are not liable for any loss that falls under Section 9.2 of these terms, which includes "
        "(a) loss of any data; (b) loss of any profits; and any third-party or incidental loss that you or "
        "any of your customers or any third-party may suffer."
    ]


def test_markdown_keeps_its_words_and_numbers_and_drops_link_targets():
    markdown = (
        "# Terms\n\n3. See [our *rules*](https://a.example/x 'Rules') of <Company Name>.[^1]\n7. Pay.\n\n"
        "| Plan | Fee |\n|--|--|\n| Pro | 5 | Extra |\n\n    Indented [text](/y) stays.\n\n"
        "<div>So does this.</div>\n\n"
        "[^1]: A note.\n\n<!-- never closed\n\nAnd this."
    )

    assert lines_of(markdown) == [
        "Terms",
        "3. See our rules of <Company Name>.[1]",
        "7. Pay.",
        "Plan | Fee",
        "Pro | 5 | Extra",
        "Indented text stays.",
        "So does this.",
        "[1] A note.",
        "<!-- never closed",
        "And this.",
    ]


PIECES = [
    "We may. ",
    "You agree",
    "👩‍👩‍👧",
    "x\u0323\u0307",
    "𝒳",
    "(a) ",
    "9.2 ",
    "Inc. ",
    ": ",
    "\n",
    "\n\n",
    "• ",
    " ",
    "?",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=40))
def test_clauses_hold_every_word_exactly_once(pieces):
    try:
        reading = reading_of("Terms apply. " + "".join(pieces))
    except ReadError:
        return
    texts = [reading.text[s.start : s.end] for s in reading.segments]
    spans = {(s.start, s.end) for s in reading.segments}

    assert " ".join(texts).split() == reading.text.split()
    assert all(text and text == text.strip() for text in texts)
    assert all(s.lead_in in spans for s in reading.segments if s.lead_in)
    assert "\n\n".join(reading.text[b.start : b.end] for b in reading.blocks) == reading.text


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_plain_text_loses_nothing(pieces):
    text = "Terms apply. " + "".join(pieces)

    assert reading_of(text).text.split() == unicodedata.normalize("NFC", text).split()


def test_markdown_with_no_break_spaces_and_terminal_colours():
    assert lines_of("##\xa0Fees\n\n-\xa0\x1b[32mPay us.\x1b[0m") == ["Fees", "• Pay us."]


@pytest.mark.parametrize(
    ("title", "marked"),
    [
        (
            "Article 1er : Objet",
            "Il dit « non. »|Cf. M. Dupont, art. L. 221-18, pour tout vol.|Nous pouvons résilier.",
        ),
        (
            "PRIMERA.- Objeto del contrato",
            "El Sr. Pérez vive en la Avda. Real.|¿Puede usted irse?|No puede hacerlo.",
        ),
        (
            "Artikel 5: Einde",
            "Dit geldt o.a. Acme B.V. en is niet voor u.|Wij kunnen het contract altijd opzeggen.",
        ),
        (
            "Cláusula 3.ª Preço",
            "A Acme, Lda. fica na Av. Brasil, em Lisboa.|Não somos responsáveis por danos.",
        ),
        (
            "I.7 Changes to the contract, terms of contract and service features",
            "We may change the app.|You agree.",
        ),
    ],
)
def test_titles_and_sentences_in_each_countrys_manner(title, marked):
    reading = reading_of(f"{title}\n\n{marked.replace('|', ' ')}")

    assert clauses(reading) == marked.split("|")
    assert reading.segments[-1].section == title


def test_a_numbered_statement_without_a_stop_is_still_judged():
    lines = ["5.1 Acme charges a late fee for each day after the due date", "5.2 You pay by card."]

    assert clauses(reading_of("\n\n".join(lines))) == lines


LONG = [
    paragraph
    for number in range(1, 10)
    for paragraph in contract(f"""
        # {number}. Suspension or deletion of the Account after a breach of terms
        In case of a breach of rule {number} we may close the account of any user at any time and for any \
        reason at all, without telling the user of it, and we are not liable for the loss of any of the \
        data that the user has stored with us in the time before or after the closing of the account.
    """)
]


@pytest.mark.parametrize("line_end", ["\n", "\n\n", "</p><p>"])
@pytest.mark.parametrize("footer", [["{}"], ["Acme Terms", "Page {} of 3"]])
def test_text_copied_from_a_pdf_gives_the_same_clauses(line_end, footer):
    lines = [line for p in LONG for line in textwrap.wrap(" ".join(p.text.split()), 66)]
    for page in (3, 2, 1):
        lines[page * 14 : page * 14] = [line.format(page) for line in footer]

    assert clauses(reading_of(line_end.join(lines))) == clauses(reading_of(as_text(LONG)))


@pytest.mark.parametrize("bullet", ["o\t", "o ", "§\t"])
def test_words_lettered_bullets_are_bullets(bullet):
    found = lead_ins(f"You must not:\n{bullet}Share your password\n{bullet}Resell the service\nWe may check.")

    assert [without_markers(item) for item in found if found[item]] == [
        "Share your password",
        "Resell the service",
    ]


def test_o_stays_a_word_where_it_is_one():
    text = (
        "Não responde o Vendedor se:\no Cliente perder o código;\no Produto não for usado como o manual diz."
    )

    assert lines_of(text) == text.splitlines()
