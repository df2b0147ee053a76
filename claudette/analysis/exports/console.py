"""Wrapped, optionally coloured lines for a terminal."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from claudette.analysis.exports.characters import printable

BOLD, DIM, UNDERLINED, RED, GREEN, YELLOW = "1", "2", "1;4", "1;31", "1;32", "1;33"
LEVEL_STYLES = {3: RED, 2: YELLOW, 0: DIM}

Run = tuple[str, str]  # text and its style, which may be empty


@dataclass(frozen=True, slots=True)
class Console:
    colour: bool
    width: int

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style and text else text

    def line(self, text: str, style: str = "", margin: str = "") -> str:
        return self.wrap([(text, style)], margin)

    def heading(self, text: str, rule: str = "─") -> str:
        return self.line(text, BOLD) + self.line(rule * self.width, DIM)

    def labelled(self, label: str, text: str) -> str:
        return self.wrap([(text, "")], " " * 20, f"    {label:15} ")

    def wrap(self, runs: Iterable[Run], margin: str = "", first_margin: str | None = None) -> str:
        """Fills lines with the runs. `textwrap` would count the colour codes as letters."""
        lines = [self.paint(first_margin or margin, DIM)]
        room = self.width - len(margin)
        used, head_start = 0, max(len(first_margin or "") - len(margin), 0)
        for word in self._words(runs):
            length = sum(len(text) for text, _ in word)
            if used and used + 1 + length > room - head_start:
                lines.append(self.paint(margin, DIM))
                used = head_start = 0
            lines[-1] += " " * bool(used) + "".join(self.paint(*run) for run in word)
            used += bool(used) + length
        return "\n".join(lines) + "\n"

    @staticmethod
    def _words(runs: Iterable[Run]) -> list[list[Run]]:
        words: list[list[Run]] = [[]]
        for text, style in runs:
            for index, part in enumerate(re.split(" +", printable(text))):
                if index:
                    words.append([])
                if part:
                    words[-1].append((part, style))
        return [word for word in words if word]
