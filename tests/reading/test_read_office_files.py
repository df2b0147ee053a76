import io

import docx
import pytest

from claudette.reading.document import LEFT_OUT
from tests.reading.files import (
    TERMS,
    WRITERS,
    as_text,
    lines_of,
    needs_tesseract,
    odt_file,
    picture_of,
    reading_of,
    saved,
    zipped,
)


def word_file(body, chunk=b"", **parts):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    parts = {"document": f"<w:body>{body}</w:body>", **parts}
    return zipped(
        {f"word/{name}.xml": f"<w:{name} {namespace}>{content}</w:{name}>" for name, content in parts.items()}
        | {"word/_rels/document.xml.rels": '<R><R Id="c" Target="/word/chunk"/></R>', "word/chunk": chunk}
    )


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def test_tracked_changes_read_as_accepted():
    body = (
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('We are ')}<w:ins>{run('not ')}</w:ins>"
        f"<w:del><w:r><w:delText>fully </w:delText></w:r></w:del>"
        f"<w:moveFrom>{run('at all ')}</w:moveFrom></w:p>"
        f"<w:p><w:hyperlink>{run('liable')}</w:hyperlink><w:moveTo>{run(' at all.')}</w:moveTo></w:p>"
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('Gone.')}</w:tc></w:tr></w:tbl>"
    )

    assert lines_of(word_file(body)) == ["We are not liable at all."]


def test_list_numbers_are_counted_as_word_shows_them():
    levels = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    definition = "".join(
        f'<w:lvl w:ilvl="{index}"><w:start w:val="{9 if index == 0 else 1}"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
        for index, (style, pattern) in enumerate(levels)
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{definition}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    body = "".join(
        paragraph("Text", f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>')
        for level in (0, 1, 2, 2, 1, 2, 0)
    )

    markers = [line.split()[0] for line in lines_of(word_file(body, numbering=numbering))]

    assert markers == ["9.", "9.1", "(a)", "(b)", "9.2", "(a)", "10."]


def test_tables_text_boxes_footnotes_and_small_print():
    small_print = "Any dispute goes to the courts of Delaware."
    box = f"<w:txbxContent>{paragraph('In a box.')}</w:txbxContent>"
    body = (
        f'<w:p>{run("Fees apply.")}<w:r><w:footnoteReference w:id="7"/>{box}'
        f"<w:Fallback>{box}</w:Fallback></w:r></w:p>"
        f"<w:sdt><w:tbl><w:tr><w:tc>{paragraph('Pro')}</w:tc><w:tc>{paragraph('€5')}</w:tc></w:tr></w:tbl></w:sdt>"
    )
    data = word_file(
        body,
        footnotes=f'<w:footnote w:id="7">{paragraph("They may rise.")}</w:footnote>',
        footer1=paragraph("Page 1") + paragraph(small_print),
    )

    assert lines_of(data) == ["Fees apply.[1]", "In a box.", "Pro | €5", "[1] They may rise.", small_print]


def test_an_embedded_file_gets_a_notice():
    assert "embeds" in reading_of(word_file(paragraph("Fees apply.") + "<w:altChunk/>")).notices[0]


@pytest.mark.parametrize("form", ["TXT", "DOCX", "RTF"])
def test_a_body_that_is_a_chunk_of_another_format(form):
    reading = reading_of(word_file('<w:altChunk w:id="c"/>', chunk=WRITERS[form](TERMS)))

    assert (reading.text, reading.notices) == (as_text(TERMS).decode(), [])


def test_chunks_within_chunks_come_to_an_end():
    data = b"<p>Deep down.</p>"
    for _ in range(6):
        data = word_file(paragraph("Fees apply.") + '<w:altChunk w:id="c"/>', chunk=data)

    assert "embeds" in reading_of(data).notices[0]


def word_with(properties):
    styles = (
        '<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'
        '<w:style w:styleId="Older"><w:basedOn w:val="Old"/></w:style>'
    )
    marked = f"<w:r><w:rPr>{properties}</w:rPr><w:t>not </w:t></w:r>"
    return word_file(f"<w:p>{run('We may ')}{marked}{run('leave.')}</w:p>", styles=styles)


def odt_with(properties):
    style = f'<style:style style:name="T"><style:text-properties {properties}/></style:style>'
    return odt_file('<text:p>We may <text:span text:style-name="T">not </text:span>leave.</text:p>', style)


@pytest.mark.parametrize(
    "data",
    [
        *map(
            word_with, ["<w:vanish/>", "<w:strike/>", '<w:dstrike w:val="1"/>', '<w:rStyle w:val="Older"/>']
        ),
        *map(odt_with, ['style:text-line-through-style="solid"', 'text:display="none"']),
        rb"{\rtf1 We may {\strike n\'f6t }leave.}",
        rb"{\rtf1 We may \v not\emdash \v0 leave.}",
        rb"{\rtf1 We may \deleted not\par\plain leave.}",
    ],
    ids=range(9),
)
def test_hidden_and_struck_out_words_are_left_out_and_said_to_be(data):
    reading = reading_of(data)

    assert (reading.text, reading.remarks) == ("We may leave.", [LEFT_OUT])


@pytest.mark.parametrize(
    "data",
    [
        word_with('<w:rStyle w:val="Old"/><w:strike w:val="false"/><w:webHidden/>'),
        odt_with('style:text-line-through-style="none"'),
        rb"{\rtf1 We may {\strike0 not }leave.}",
    ],
    ids=range(3),
)
def test_a_setting_that_is_switched_off_hides_nothing(data):
    reading = reading_of(data)

    assert (reading.text, reading.remarks) == ("We may not leave.", [])


def test_odt_lists_tables_notes_and_comments():
    style = (
        '<text:list-style style:name="L"><text:number text:level="1" style:num-format="1" '
        'style:num-suffix="." text:start-value="9"/>'
        '<text:number text:level="2" style:num-format="1" text:display-levels="2"/>'
        "</text:list-style>"
    )
    item = "<text:list-item><text:p>{}</text:p>{}</text:list-item>".format
    note = "<text:note-citation>1</text:note-citation><text:p>They may rise.</text:p>"
    comment = "<office:annotation><text:p>Too harsh?</text:p></office:annotation>"
    inner = item(f"Pay.<text:note>{note}</text:note>", "")
    cells = "".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in ("Pro", "€5"))
    body = (
        f'<text:list text:style-name="L">{item("Fees", f"<text:list>{inner}</text:list>")}</text:list>'
        f"<table:table><table:table-row>{cells}</table:table-row></table:table>"
        '<text:list text:style-name="L" text:continue-numbering="true">'
        f"{item('We may<text:s/>go.' + comment, '')}</text:list>"
    )

    assert lines_of(odt_file(body, style)) == [
        "9. Fees",
        "9.1 Pay.[1]",
        "Pro | €5",
        "10. We may go.",
        "[1] They may rise.",
    ]


def test_rtf_numbers_tables_links_notes_and_code_pages():
    data = (
        rb"{\rtf1\ansi\ansicpg1250{\fonttbl{\f0\fcharset238 Arial;}}{\info{\title Draft}}{\footer Page 1\par}"
        rb"{\pntext 1.\tab}Op\'b3ata is {\field{\*\fldinst{HYPERLINK x}}{\fldrslt due}}."
        rb"{\*\footnote It may rise.}"
        rb"\par Pro\cell 5\cell\row {\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt In a box.\par}}}}"
    )

    assert lines_of(data) == ["1. Opłata is due.", "Pro | 5", "It may rise.", "In a box."]
    assert "truncated" in reading_of(data[:-40]).notices[0]


@needs_tesseract
def test_a_paragraph_that_is_a_picture_is_read_or_named(monkeypatch):
    clause = "We may terminate your account at any time and for any reason, without telling you first."
    document = docx.Document()
    document.add_paragraph("Fees apply.")
    for image in (picture_of("ACME", size=60), picture_of(clause)):
        document.add_picture(io.BytesIO(saved(image)))
    document.save(file := io.BytesIO())

    assert lines_of(file.getvalue()) == ["Fees apply.", clause]
    monkeypatch.setenv("PATH", "")
    assert "picture" in reading_of(file.getvalue()).notices[0]


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_rtf_whose_letters_are_not_escaped(codec):
    assert lines_of(r"{\rtf1\ansi Die Gebühr beträgt 5 €.}".encode(codec)) == ["Die Gebühr beträgt 5 €."]
