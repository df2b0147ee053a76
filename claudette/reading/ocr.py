"""Scanned pages, read by Tesseract."""

import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from statistics import fmean, median

import pypdfium2 as pdfium

from claudette.reading.characters import clean
from claudette.reading.columns import Piece
from claudette.reading.languages import LANGUAGES
from claudette.reading.progress import on_progress

_MODELS = [language.tesseract for language in LANGUAGES.values()]
_SCALE = 250 / 72  # pixels to a point
_LONGEST_SIDE = 4000  # pixels
_LEAST_CONFIDENCE = 70  # of 100; below it the words are mostly guesses
_PAPER = bytes(range(215, 256))  # shades of grey
_BLANK = 0.0001  # the share of ink that is only dust
_PAGE_SECONDS = 50


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def recognise_pages(document: pdfium.PdfDocument, indexes: list[int]) -> Iterator[list[Piece] | None]:
    """Each page's lines, or None where it cannot be made out."""
    installed = _tesseract("--list-langs").split()
    models = "+".join(model for model in _MODELS if model in installed)
    for index in indexes:
        with closing(document[index]) as page:
            scale = min(_SCALE, _LONGEST_SIDE / max(page.get_size()))
            bitmap = page.render(scale=scale, grayscale=True)
        pixels = bytes(bitmap.buffer)
        on_progress.get()()
        if len(pixels.translate(None, _PAPER)) < _BLANK * len(pixels):
            yield []
            continue
        image = b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + pixels
        yield _lines(_tesseract("stdin", "stdout", "-l", models, "--dpi", "250", "tsv", image=image), scale)


def _tesseract(*arguments: str, image: bytes = b"") -> str:
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            input=image,
            capture_output=True,
            check=True,
            timeout=_PAGE_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads only slow it down
        ).stdout.decode()
    except subprocess.SubprocessError:
        return ""


def _lines(table: str, scale: float) -> list[Piece] | None:
    words: dict[tuple[str, ...], list[Piece]] = defaultdict(list)
    confidences = []
    for row in table.splitlines()[1:]:
        *place, _, left, top, width, height, confidence, text = row.split("\t")
        if text := clean(text):
            x, y = int(left) / scale, int(top) / scale
            words[tuple(place)].append(Piece(text, x, y, x + int(width) / scale, y + int(height) / scale))
            confidences.append(float(confidence))
    if not confidences or fmean(confidences) < _LEAST_CONFIDENCE:
        return None
    # A word's height depends on its letters, so all lines get the usual one.
    usual = 1.3 * median(word.height for line in words.values() for word in line)
    lines = []
    for line in words.values():
        base = median(word.bottom for word in line)
        lines.append(Piece(" ".join(w.text for w in line), line[0].left, base - usual, line[-1].right, base))
    return lines
