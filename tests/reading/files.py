"""Writes one contract, given as paragraphs, in each format that users bring."""

import html
import io
import shutil
import textwrap
import zipfile
from pathlib import Path

import docx
import fontpkg_lato
import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate
from reportlab.platypus import Paragraph as PdfParagraph

from claudette.reading import ReadError, Source, read
from claudette.reading.document import Paragraph

FONT = next(Path(fontpkg_lato.__file__).parent.rglob("Lato-Regular.*"))
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def as_text(paragraphs):
    return "\n\n".join(p.text for p in paragraphs).encode()


def as_wrapped_text(paragraphs, width=72):
    return "\n\n".join(textwrap.fill(p.text, width) for p in paragraphs).replace("\n", "\r\n").encode()


def as_html(paragraphs):
    def element(p):
        text = html.escape(p.text)
        if p.text.startswith("• "):
            return f"<ul><li>{text[2:]}</li></ul>"
        return f"<h2>{text}</h2>" if p.kind == "heading" else f"<p>{text}</p>"

    return (
        "<!doctype html><body><nav><a href=/>Home</a> <a href=/shop>Shop</a></nav>"
        f"<main>{''.join(map(element, paragraphs))}</main><footer>© Acme</footer></body>"
    ).encode()


def as_docx(paragraphs):
    document = docx.Document()
    for p in paragraphs:
        if p.text.startswith("• "):
            document.add_paragraph(p.text[2:], "List Bullet")
        else:
            document.add_paragraph(p.text, "Heading 2" if p.kind == "heading" else None)
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_pdf(paragraphs, columns=1, **options):
    """With a running header and page numbers."""

    def margins(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(50, 810, "Acme | Legal")
        canvas.drawCentredString(300, 25, f"Page {document.page}")

    width = 500 / columns
    frames = [Frame(50 + index * width, 50, width, 740) for index in range(columns)]
    document = BaseDocTemplate(
        file := io.BytesIO(), pageTemplates=[PageTemplate("", frames, margins)], **options
    )
    styles = getSampleStyleSheet()
    document.build(
        [
            PdfParagraph(html.escape(p.text), styles["Heading2" if p.kind == "heading" else "BodyText"])
            for p in paragraphs
        ]
    )
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def odt_file(body, styles=""):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "style", "table"))
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:text>{body}"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:content {spaces}>{content}</office:text></office:body></office:content>",
        }
    )


def as_odt(paragraphs):
    def element(p):
        text = html.escape(p.text)
        if p.text.startswith("• "):
            return f"<text:list><text:list-item><text:p>{text[2:]}</text:p></text:list-item></text:list>"
        return f"<text:h>{text}</text:h>" if p.kind == "heading" else f"<text:p>{text}</text:p>"

    return odt_file("".join(map(element, paragraphs)))


def as_rtf(paragraphs):
    text = "".join(f"\\pard {p.text}\\par\n" for p in paragraphs)
    text = "".join(letter if letter.isascii() else f"\\u{ord(letter)}?" for letter in text)
    return rf"{{\rtf1\ansi{{\fonttbl{{\f0\fcharset0 Arial;}}}}{text}}}".encode()


def picture_of(text, paper="white", ink="black", size=24):
    lines = [line for part in text.split("\n") for line in textwrap.wrap(part, 64) or [""]]
    image = Image.new("RGB", (size * 34, size * 3 + len(lines) * size * 3 // 2), paper)
    font = ImageFont.truetype(str(FONT), size)
    for row, line in enumerate(lines, 1):
        ImageDraw.Draw(image).text((size, row * size * 3 // 2), line, ink, font)
    return image


def saved(image, form="PNG", **options):
    image.save(file := io.BytesIO(), form, **options)
    return file.getvalue()


WRITERS = {
    "TXT": as_text,
    "wrapped TXT": as_wrapped_text,
    "HTML": as_html,
    "DOCX": as_docx,
    "ODT": as_odt,
    "RTF": as_rtf,
    "PDF": as_pdf,
    "PDF, two columns": lambda paragraphs: as_pdf(paragraphs, columns=2),
}


def contract(text):
    """Paragraphs from lines; "# " starts a heading."""
    lines = filter(None, map(str.strip, text.splitlines()))
    return [Paragraph(line[2:], "heading", 2) if line[:2] == "# " else Paragraph(line) for line in lines]


TERMS = contract("""
    # Acme Terms of Service
    By using the café’s website you agree to these terms, whether or not you have read them to the end.
    # 1. Changes
    We may change these terms at any time, e.g. when Art. 6 of the law changes, and Acme Inc. will post them.
    # 2. Liability
    To the fullest extent that the applicable law permits, we are not liable for any of the following:
    (a) lost data, lost profits or any other indirect damages that you suffer while using the service;
    (b) anything that other users post.
    # 3. Termination
    We may terminate your account for any reason. Section 9.2(a) does not limit this right in any way at all.
    You must not:
    • share your password;
    • resell the service.
""")


def reading_of(data, name="terms.txt"):
    return read(Source(name, data.encode() if isinstance(data, str) else data))


def clauses(reading):
    """The texts that are judged."""
    return [reading.text[s.start : s.end] for s in reading.segments if not s.heading]


def lines_of(data, name="terms.txt"):
    return reading_of(data, name).text.split("\n\n")


def refusal(data, name="terms.txt"):
    with pytest.raises(ReadError) as caught:
        reading_of(data, name)
    return caught.value
