"""Text in pictures, read by Tesseract."""

import hashlib
import os
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import fmean, median

import numpy as np
from PIL import Image, ImageFilter, ImageOps, ImageStat

from claudette.reading import limits
from claudette.reading.characters import clean
from claudette.reading.columns import Piece
from claudette.reading.document import Extraction
from claudette.reading.identification import likeliest
from claudette.reading.languages import LANGUAGES
from claudette.reading.languages.names import names_of
from claudette.translation import gettext_noop

_LEAST_CONFIDENCE = 70  # of 100; below it the words are mostly guesses
_INK = 60  # shades of grey between paper and print
_BLANK = 0.0001  # the share of ink that is only dust
_STRIP = 4000  # pixels of a long screenshot that are read at a time
_PAGE_SECONDS = 50

_RECOGNISED = gettext_noop("Text in a scan or picture was read by OCR, which can misread or skip words.")
_NO_MODEL = gettext_noop(
    "A scan or picture is in %(language)s, and Tesseract lacks the model for it (%(model)s), so words may be "
    "misread and unfair clauses missed. Install that model, and retry."
)


def explained(message: str, pages: Iterable[int] = ()) -> str:
    """A message about unread text, with its %(cause)s and %(pages)s filled in, and what to do."""
    if shutil.which("tesseract"):
        cause = gettext_noop("OCR could not make out the text")
        advice = gettext_noop("Use a clearer scan, or a copy with real text.")
    else:
        cause = gettext_noop("Tesseract, which reads scans, is not installed")
        advice = gettext_noop("Install it, or use a copy with real text.")
    return f"{message} {advice}" % {"cause": cause, "pages": ", ".join(map(str, pages))}


def unread_pages(numbers: list[int]) -> list[str]:
    one = gettext_noop("Page %(pages)s is scanned and was not read: %(cause)s.")
    several = gettext_noop("Pages %(pages)s are scanned and were not read: %(cause)s.")
    return [explained(several if numbers[1:] else one, numbers)] if numbers else []


def is_blank(image: Image.Image) -> bool:
    return sum(image.histogram()[:215]) < _BLANK * image.width * image.height


def shows_text(image: Image.Image) -> bool:
    """Whether a line of print crosses even paper. A logo has too few strokes, and a photo no such paper."""
    marked = image.crop(ImageOps.invert(image).getbbox())
    shades = np.asarray(_flattened(marked))
    ink = shades < 255 - _INK
    strokes = (ink[:, 1:] & ~ink[:, :-1]).sum(axis=1)
    return bool((strokes >= 30).sum() >= 4 and (shades > 235).mean() > 0.62)


def _flattened(image: Image.Image) -> Image.Image:
    """Dark print on white, whatever the colour of the paper and however it is lit."""
    if ImageStat.Stat(image).median[0] < 100:
        image = ImageOps.invert(image)
    paper = image.reduce(8).filter(ImageFilter.MaxFilter(7)).resize(image.size, Image.Resampling.BILINEAR)
    lit = np.asarray(image, np.uint16) * 255 // np.maximum(np.asarray(paper), 1)
    return Image.fromarray(np.minimum(lit, 255).astype(np.uint8))


@dataclass(slots=True)
class _Attempt:
    lines: list[list[Piece]]  # of words
    confidence: float

    @property
    def is_sideways(self) -> bool:
        long = [word for line in self.lines for word in line if len(word.text) > 3]
        return 2 * sum(word.height > word.right - word.left for word in long) > len(long)

    @property
    def is_legible(self) -> bool:
        return self.confidence >= _LEAST_CONFIDENCE and not self.is_sideways

    def languages(self) -> list[str]:
        texts = (" ".join(word.text for word in line) for line in self.lines if len(line) > 3)
        votes = Counter(code for code, probability in map(likeliest, texts) if probability > 0.6)
        return sorted(
            code for code, count in votes.items() if code in LANGUAGES and count > votes.total() / 5
        )


class Recogniser:
    """Reads the pictures of one document, each with the models of its own languages: all at once are slow."""

    def __init__(self, found: Extraction) -> None:
        self._found = found  # takes the notices and remarks
        self._models: list[str] = []
        self._seen: dict[bytes, list[Piece] | None] = {}
        self._count = 0

    def lines(self, image: Image.Image, scale: float, *, is_counted: bool = False) -> list[Piece] | None:
        """Those of a grey picture with `scale` pixels to a point, or None if it cannot be made out."""
        key = hashlib.sha256(image.tobytes()).digest()
        if key not in self._seen:
            self.count(0 if is_counted else 1 + image.height // (2 * _STRIP))
            self._seen[key] = self._recognise(_flattened(image), scale) if self._installed else None
        return (lines := self._seen[key]) and [replace(line) for line in lines]

    def _recognise(self, image: Image.Image, scale: float) -> list[Piece] | None:
        attempt = self._read(image)
        if not attempt.is_legible and (turn := _turn_needed(image)):
            image = image.rotate(-turn, expand=True)
            attempt = self._read(image)
        needed = {code: LANGUAGES[code].tesseract for code in attempt.languages()}
        if missing := {code: model for code, model in needed.items() if model not in self._installed}:
            self._found.notices.append(
                _NO_MODEL % {"language": names_of(missing), "model": ", ".join(missing.values())}
            )
        if (
            models := [model for model in needed.values() if model in self._installed]
        ) and models != self._models:
            self._models = models
            attempt = self._read(image)
        elif not attempt.is_legible and (not needed and attempt.confidence > _LEAST_CONFIDENCE / 2):
            attempt = self._read(image, self._installed)
        if not attempt.is_legible:
            return None
        self._found.remarks.append(_RECOGNISED)
        return _levelled(attempt.lines, scale)

    def _read(self, image: Image.Image, models: list[str] | None = None) -> _Attempt:
        self._models = self._models or self._installed[:1]
        lines: dict[tuple[object, ...], list[Piece]] = defaultdict(list)
        confidences = []
        for start, end in pairwise(_cuts(image)):
            strip = image.crop((0, start, image.width, end))
            table = _tesseract("stdin", "stdout", "-l", "+".join(models or self._models), "tsv", image=strip)
            if not table:  # it failed or ran out of time, and the other strips must not pass for the whole
                return _Attempt([], 0)
            for row in table.splitlines()[1:]:
                *place, _, left, top, width, height, confidence, text = row.split("\t")
                if text := clean(text):
                    x, y = int(left), int(top) + start
                    lines[start, *place].append(Piece(text, x, y, x + int(width), y + int(height)))
                    confidences.append(float(confidence))
        return _Attempt(list(lines.values()), fmean(confidences or [0]))

    def count(self, pages: int) -> None:
        """Refuses a document with too much to read."""
        self._count += pages
        if self._installed:
            limits.SCANNED_PAGES.check(self._count)

    @cached_property
    def _installed(self) -> list[str]:
        listed = _tesseract("--list-langs").split()
        return [language.tesseract for language in LANGUAGES.values() if language.tesseract in listed]


def _cuts(image: Image.Image) -> list[int]:
    """Where to divide a tall picture: between lines, on the lightest row near each strip's end."""
    cuts, light = [0], np.asarray(image).mean(axis=1)
    while image.height - cuts[-1] > 1.2 * _STRIP:
        start = cuts[-1] + _STRIP - 300
        cuts.append(start + int(light[start : start + 300].argmax()))
    return [*cuts, image.height]


def _turn_needed(image: Image.Image) -> int:
    """In degrees, clockwise."""
    sample = image.crop((0, 0, image.width, min(image.height, _STRIP)))
    answer = _tesseract("stdin", "stdout", "--psm", "0", "-c", "min_characters_to_try=10", image=sample)
    return int(turn[1]) if (turn := re.search(r"Rotate: (\d+)", answer)) else 0


def _tesseract(*arguments: str, image: Image.Image | None = None) -> str:
    limits.on_progress.get()()
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            input=b"P5 %d %d 255\n" % image.size + image.tobytes() if image else b"",
            capture_output=True,
            check=True,
            timeout=_PAGE_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads only slow it down
        ).stdout.decode()
    except (subprocess.SubprocessError, FileNotFoundError):
        return ""


def _levelled(lines: list[list[Piece]], scale: float) -> list[Piece]:
    """Each line as one piece, in points, as if the page had lain straight."""
    spans = [(line[0], line[-1]) for line in lines if len(line) > 4 and line[-1].left > line[0].left]
    slope = median([(last.middle - first.middle) / (last.left - first.left) for first, last in spans] or [0])
    # A word's height depends on its letters, so all lines get the usual one.
    usual = 1.3 * median(word.height for line in lines for word in line)
    pieces = []
    for line in lines:
        base = median(word.bottom - slope * word.left for word in line)
        box = (line[0].left + slope * base, base - usual, line[-1].right + slope * base, base)
        pieces.append(Piece(" ".join(word.text for word in line), *(edge / scale for edge in box)))
    return pieces
