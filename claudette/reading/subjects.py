"""Tells contract wording from a page's menus, banners and margins, by the subjects that it touches."""

import re
from itertools import islice

from claudette.reading.document import Paragraph
from claudette.reading.languages import ANY

_SUBJECTS = [re.compile(str(stems)) for stems in ANY.subjects.values()]


def count_subjects(text: str, enough: int) -> int:
    """How many of a contract's usual subjects `text` touches, counting up to `enough`."""
    text = text.lower()
    return len(list(islice((subject for subject in _SUBJECTS if subject.search(text)), enough)))


def is_small_print(text: str) -> bool:
    """Whether text in a page's margin may be a term, and is no mere title or copyright line."""
    if text.count(" ") >= 9 and count_subjects(text, 1):
        return True
    return text.endswith(".") and text.count(" ") >= 3 and not re.search(f"©|{ANY.copyright}", text, re.I)


def small_print(margins: list[Paragraph]) -> list[Paragraph]:
    """Once each, the terms among what headers and footers say."""
    return list(
        {paragraph.text: paragraph for paragraph in margins if is_small_print(paragraph.text)}.values()
    )
