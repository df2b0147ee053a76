import base64
import random
import unicodedata

import pytest

from claudette.reading import limits
from claudette.reading.document import LEFT_OUT
from tests.reading.files import TERMS, WRITERS, as_docx, as_pdf, as_text, clauses, reading_of, refusal, zipped

TEXT = as_text(TERMS).decode()


def outline(reading):
    return reading.text, [(s.start, s.end, s.section, s.lead_in, s.heading) for s in reading.segments]


@pytest.mark.parametrize("name", ["terms.txt", "TERMS.PDF", "terms.md", "terms"])
@pytest.mark.parametrize("form", WRITERS)
def test_every_format_gives_the_same_clauses_whatever_its_name(form, name):
    reading = reading_of(WRITERS[form](TERMS), name)

    assert outline(reading) == outline(reading_of(TEXT))
    assert reading.notices == []


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(codec) for codec in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n\n", "\n"),
        TEXT.replace(" ", "\xa0"),
        TEXT.replace("liable", "li\xada\u200bble").replace("fi", "ﬁ"),
        unicodedata.normalize("NFD", TEXT),
    ],
    ids=range(11),
)
def test_text_as_people_save_it_reads_as_the_clean_text(data):
    assert outline(reading_of(data)) == outline(reading_of(TEXT))


def test_polish_in_its_windows_code_page():
    text = "Usługodawca może wypowiedzieć umowę w każdej chwili i nie ponosi odpowiedzialności za szkody."

    assert reading_of(text.encode("cp1250")).text == text


@pytest.mark.parametrize(
    ("text", "codec", "opening"),
    [
        ("The fee is 5 € a month.", "iso8859-15", "<meta charset=iso-8859-15>"),
        ("Opłata wynosi pięć złotych.", "iso8859-2", "<?xml version='1.0' encoding='ISO-8859-2'?>"),
        ("It costs “5 €”.", "cp1252", "<meta http-equiv=content-type content='text/html; charset=latin1'>"),
        ("Die Gebühr beträgt 5 €.", "utf-8", "<meta charset=windows-1252>"),
        ("Wir können die Gebühr für Sie ändern.", "cp1252", "<meta charset=utf-8>"),
    ],
)
def test_a_declared_charset_is_used_unless_the_bytes_belie_it(text, codec, opening):
    assert reading_of(f"{opening}<p>{text}</p>".encode(codec)).text == text


def test_a_byte_that_the_declared_charset_lacks_spoils_nothing_else():
    text = "We may end it – “any time”. Die Gebühr beträgt 5 €."
    page = f"<meta charset=windows-1252><p>{text}<p>".encode("cp1252") + b"\x9d"

    assert reading_of(page).text.startswith(text)


def test_a_stray_byte_spoils_nothing_else():
    assert (
        reading_of("Die Gebühr beträgt 5 €. ".encode() + b"\xa9 Acme").text
        == "Die Gebühr beträgt 5 €. © Acme"
    )


@pytest.mark.parametrize("form", ["![Logo](data:image/png;base64,{})", "data:image/png;base64,{}"])
def test_an_embedded_picture_is_no_text_in_any_language(form):
    noise = base64.b64encode(random.Random(1).randbytes(9000)).decode()

    assert reading_of(f"{form.format(noise)}\n\nWe may close your account.").text.endswith(
        "close your account."
    )


@pytest.mark.parametrize("struck", ["~~not~~", "<del>not</del>", "<s>*not*</s>"])
def test_markdown_that_is_struck_out(struck):
    reading = reading_of(f"We may {struck} charge ~5 or ~6 euros.")

    assert (reading.text, reading.remarks) == ("We may charge ~5 or ~6 euros.", [LEFT_OUT])


def test_all_capitals_gives_the_same_clauses():
    assert clauses(reading_of(TEXT.upper())) == [clause.upper() for clause in clauses(reading_of(TEXT))]


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b"", "empty", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty", "empty"),
        (as_pdf(TERMS, encrypt="secret"), "encrypted", "password"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted", "password"),
        (as_pdf(TERMS)[:900], "damaged", "truncated"),
        (as_docx(TERMS)[:9000], "damaged", "truncated"),
        (zipped({"word/document.xml": "<a><b></a>"}), "damaged", "damaged"),
        (zipped({"terms.txt": TEXT}), "unsupported_format", "ZIP"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "unsupported_format", "DOC"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "damaged", "picture"),
        (bytes(range(256)) * 20, "unsupported_format", "not text"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_says_why(data, code, cause):
    error = refusal(data)

    assert error.code == code
    assert cause in error.message


@pytest.mark.parametrize(
    ("limit", "data", "unit"),
    [
        (limits.BYTES, TEXT, "MB"),
        (limits.WORDS, TEXT, "words"),
        (limits.CHARACTERS, TEXT, "characters"),
        (limits.CLAUSES, TEXT, "clauses"),
        (limits.LINES, TEXT, "lines"),
        (limits.TAGS, WRITERS["HTML"](TERMS), "tags"),
        (limits.PAGES, as_pdf(TERMS * 20), "pages"),
        (limits.UNPACKED_BYTES, as_docx(TERMS), "unpacked"),
    ],
    ids=range(8),
)
def test_each_limit_refuses(monkeypatch, limit, data, unit):
    monkeypatch.setattr(limit, "most", 2)

    assert unit in refusal(data).message


@pytest.mark.parametrize(
    "data",
    [
        "<div>" * 2_000 + "Text.",
        "<div>" * 200_000,
        "# Terms\n" + "> " * 500 + "Text.",
        zipped({"word/document.xml": "<a>" * 500 + "</a>" * 500}),
    ],
    ids=["html", "gross html", "markdown", "docx"],
)
def test_deep_nesting_is_refused(data):
    assert "nesting" in refusal(data).message


@pytest.mark.parametrize(
    "clause",
    [
        "We may close your account at any time, for any reason.",
        "We can remove anything you post.",
        "Your plan renews each year until you cancel.",
        "Wir können Ihr Konto jederzeit schließen.",
    ],
)
def test_one_pasted_clause_is_read_whole(clause):
    assert reading_of(clause).notices == []
