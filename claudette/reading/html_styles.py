"""Which elements a reader sees as deleted, or never sees."""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborHTMLParser

Attributes = Mapping[str, str | None]

_STRIKING_TAGS = frozenset({"del", "s", "strike"})
_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,80}line-through", re.I)
_HIDDEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all|font-size\s*:\s*0(?:p[xt]|r?em|%)?\s*(?:[;!]|$)",
    re.I,
)
_SHOWN = re.compile(r"display\s*:\s*(?!none)\w|visibility\s*:\s*visible", re.I)
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)|<!--|-->", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"\w*[.#][\w-]+")
_NAME = re.compile(r"[.#][\w-]+")
_OPENS = re.compile(
    r"more|tab|panel|collaps|accordion|expand|toggle|answer|detail|content|tooltip|full|rest", re.I
)
# A larger hidden block is a tab or a collapsed section, which a script shows.
_WORDING = frozenset({"span", "font", "b", "i", "u", "em", "strong", "small", "sup", "sub", "a", "p", "li"})


class PageStyles:
    """Only rules that name one class or id, and hold on every screen, are followed."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._struck: set[str] = set()
        self._hidden: set[str] = set()
        self._shown: set[str] = set()
        self.add(tree)

    def add(self, tree: LexborHTMLParser) -> None:
        for sheet in tree.css("style:not([media]), style[media=all], style[media=screen]"):
            self._read(sheet.text())

    def omits(self, tag: str, attributes: Attributes) -> bool:
        if tag in _STRIKING_TAGS:
            return True
        if not attributes:
            return False
        style, classes, own_id = (attributes.get(name) or "" for name in ("style", "class", "id"))
        names = [f".{name}" for name in classes.split()] + [f"#{own_id}"]
        selectors = {*names, *(tag + name for name in names)}
        if _STRUCK.search(style) or not selectors.isdisjoint(self._struck):
            return True
        if tag not in _WORDING or _SHOWN.search(style):
            return False
        is_hidden = "hidden" in attributes or _HIDDEN.search(style) or not selectors.isdisjoint(self._hidden)
        may_open = own_id or "role" in attributes or not self._shown.isdisjoint(names)
        scripted = any(name.startswith(("data-", "x-", "v-", "aria-labelledby")) for name in attributes)
        return bool(is_hidden and not (may_open or scripted or _OPENS.search(classes)))

    def _read(self, sheet: str) -> None:
        depth = 0
        for rule in _COMMENT.sub("", sheet).split("}"):
            *heads, declarations = rule.split("{")
            depth = max(depth + len(heads) - 1, 0)
            selectors = heads[-1].rpartition(";")[2] if heads else ""
            if _SHOWN.search(declarations):
                self._shown.update(_NAME.findall(selectors))
            for pattern, found in ((_STRUCK, self._struck), (_HIDDEN, self._hidden)):
                if not depth and pattern.search(declarations):
                    found.update(filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, selectors.split(","))))
