"""What Word keeps outside the text: which styles are headings, and how lists are numbered."""

import re
from functools import cache
from xml.etree.ElementTree import Element

from claudette.reading.limits import LONGEST_INHERITANCE
from claudette.reading.markers import BULLET, number_in, numeral

_LIST_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LEVELS = 9
_OMITTING = ("vanish", "strike", "dstrike")


def value_of(element: Element | None, path: str) -> str | None:
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val")


def _is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in ("0", "false", "off")


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get("styleId"): style for style in part.iter("style")}
        self._switches = cache(self._switches_of)

    def inherited(self, style_id: str | None, path: str) -> str | None:
        return value_of(self._setting(style_id, path), ".")

    def _setting(self, style_id: str | None, path: str) -> Element | None:
        for _ in range(LONGEST_INHERITANCE):
            if (style := self._styles.get(style_id)) is None:
                break
            if (setting := style.find(path)) is not None:
                return setting
            style_id = value_of(style, "basedOn")
        return None

    def omits(self, run: Element, paragraph_style: str | None) -> bool:
        """Whether a run is hidden or struck out, by its own settings or by its styles."""
        switches = self._switches(value_of(run, "rPr/rStyle"), paragraph_style)
        own = {each.tag: _is_on(each) for each in run.iterfind("rPr/*") if each.tag in _OMITTING}
        return any((switches | own).values())

    def _switches_of(self, *style_ids: str | None) -> dict[str, bool]:
        return {
            name: any(_is_on(self._setting(each, f"rPr/{name}")) for each in style_ids) for name in _OMITTING
        }

    def heading_rank(self, style_id: str | None) -> int:
        """From 1, or 0 for body text."""
        name = (value_of(self._styles.get(style_id), "name") or "").lower()
        if built_in := re.fullmatch(r"title|heading ([1-9])", name):
            return min(int(built_in[1] or 1), 6)
        outline = number_in(self.inherited(style_id, "pPr/outlineLvl"), _LEVELS)
        return min(outline + 1, 6) if outline < _LEVELS else 0


class Numbering:
    """Counts list items as Word does: lists that share a definition carry on from each other."""

    def __init__(self, part: Element) -> None:
        self._definitions = {found.get("abstractNumId"): found for found in part.iter("abstractNum")}
        self._lists = {found.get("numId"): found for found in part.iter("num")}
        self._named = {value_of(found, "styleLink"): found for found in self._definitions.values()}
        self._counts: dict[Element, dict[int, int]] = {}
        self._started: set[tuple[str | None, int]] = set()

    def next_marker(self, list_id: str | None, level_id: str | None) -> tuple[str, int]:
        """The next item's marker and its depth from 1; ("", 0) outside a list."""
        instance = self._lists.get(list_id)
        definition = self._definitions.get(value_of(instance, "abstractNumId"))
        if name := value_of(definition, "numStyleLink"):
            definition = self._named.get(name)
        if instance is None or definition is None:
            return "", 0
        level = min(number_in(level_id, 0), _LEVELS - 1)

        def setting(index: int, name: str) -> str | None:
            path = f"lvl[@ilvl='{index}']/{name}"
            return value_of(instance, f"lvlOverride/{path}") or value_of(definition, path)

        counts = self._counts.setdefault(definition, {})
        restart = value_of(instance, f"lvlOverride[@ilvl='{level}']/startOverride")
        if level not in counts or (restart and (list_id, level) not in self._started):
            counts[level] = number_in(restart or setting(level, "start"), 1)
        else:
            counts[level] += 1
        self._started.add((list_id, level))
        for deeper in range(level + 1, _LEVELS):
            counts.pop(deeper, None)
        if setting(level, "numFmt") == "bullet":
            return BULLET, level + 1
        all_decimal = definition.find(f"lvl[@ilvl='{level}']/isLgl") is not None

        def number(placeholder: re.Match[str]) -> str:
            index = int(placeholder[1]) - 1
            style = "1" if all_decimal else _LIST_STYLES.get(setting(index, "numFmt") or "", "1")
            return numeral(counts.setdefault(index, number_in(setting(index, "start"), 1)), style)

        return re.sub(r"%([1-9])", number, (setting(level, "lvlText") or "")[:60]), level + 1
