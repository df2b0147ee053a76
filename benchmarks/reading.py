"""Reading speed by format, growth with size, and refusals past the limits, all in the capped child."""

import io
import json
import time
import zipfile

from harness import row

from claudette.reading import ReadError, Source, limits
from claudette.reading.document import Paragraph
from claudette.reading.isolation import Reader
from tests.reading.files import TERMS, WRITERS, as_text, picture_of, saved

WORDS = len(as_text(TERMS).split())
SENTENCE = b"We may end it at any time, e.g. under Art. 6 of the Act. "


def timed(reader: Reader, data: bytes, name: str = "terms") -> tuple[float, str]:
    started, outcome = time.perf_counter(), "read"
    try:
        reader.read(Source(name, data))
    except ReadError as error:
        outcome = error.code
    return time.perf_counter() - started, outcome


def word_bomb() -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(limits.UNPACKED_BYTES.most + 1))
    return file.getvalue()


def as_page_data(paragraphs: list[Paragraph]) -> bytes:
    sections = [{"text": f"{paragraph.text} {number}"} for number, paragraph in enumerate(paragraphs)]
    return f"<body><script>state = {json.dumps(sections)}</script></body>".encode()


def main() -> None:
    started = time.perf_counter()
    with Reader() as reader:
        timed(reader, as_text(TERMS), "terms.md")
        row("start the reader and read a first file", f"{time.perf_counter() - started:.2f} s")
        writers = WRITERS | {
            "Markdown": as_text,
            "page data": as_page_data,
            "one line": lambda ps: SENTENCE * (len(ps) * WORDS // 168),
        }
        for form, write in writers.items():
            name = "terms.md" if form == "Markdown" else "terms"
            timed(reader, write(TERMS), name)
            small, large = (
                timed(reader, write(TERMS * (size // WORDS)), name)[0] for size in (8_000, 80_000)
            )
            row(f"read {form}", f"{80_000 / large:,.0f} words/s", f"10× the size: {large / small:.1f}×")
        short, long = (timed(reader, saved(picture_of(as_text(TERMS * n).decode())))[0] for n in (3, 30))
        row("read a screenshot", f"{30 * WORDS / long:,.0f} words/s", f"10× the size: {long / short:.1f}×")
        refused = {
            "too many bytes": b"a " * limits.MAX_BYTES,
            "too many words": b"word " * (limits.WORDS.most + 1),
            "too many lines": b"a\n\n" * (limits.CLAUSES.most * 4),
            "one endless word": b"a" * (limits.CHARACTERS.most + 1),
            "a DOCX that unpacks too far": word_bomb(),
            "HTML nested 200,000 deep": b"<div>" * 200_000,
            "HTML with 2 million paragraphs": b"<p>word word</p>" * 2_000_000,
        }
        for case, data in refused.items():
            seconds, outcome = timed(reader, data)
            row(f"refuse {case}", f"{seconds:.2f} s", outcome)


if __name__ == "__main__":
    main()
