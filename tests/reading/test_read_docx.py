import io
import zipfile

from tests.reading.files import lines_of, reading_of


def word_file(body, **parts):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {namespace}>{content}</w:{name}>")
    return file.getvalue()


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
