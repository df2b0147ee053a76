"""Judges a draft again as it is edited. The model reads only the sentences that it has not read before."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from claudette.analysis.analyzer import Analyzer
from claudette.analysis.outline import Outline
from claudette.analysis.passages import bare, passages_of
from claudette.analysis.report import Clause, Report
from claudette.analysis.suggestions.suggestion import BLANK, Suggestion, deleted_note
from claudette.reading.clauses import split_clauses
from claudette.reading.document import PARAGRAPH_BREAK, Block, Paragraph, Segment, Span
from claudette.reading.identification import Languages
from claudette.reading.markers import without_markers
from claudette.reading.sentences import sentence_spans
from memnet.passage import Passage
from memnet.slots import safeguard_key
from rationales import category_named

_REMEMBERED = 5_000  # sentences, beyond the contract's own


@dataclass(slots=True)
class TermOutcome:
    """What has become of a passage's terms of one category."""

    category: str
    state: Literal["left", "safeguarded", "deleted", "unrecognised"]
    given: list[str] = field(default_factory=list)  # safeguards
    missing: list[str] = field(default_factory=list)
    ground: str = ""  # why it is flagged now, if it is


class Recheck:
    def __init__(self, analyzer: Analyzer, report: Report, suggestions: Sequence[Suggestion]) -> None:
        self._analyzer, self._report, self._suggestions = analyzer, report, suggestions
        self._outline = Outline(report)
        self._originals = _unweighed(report)
        self._own = dict(zip(passages_of(report, report.clauses), self._originals, strict=True))
        self._read: dict[Passage, Clause] = {}
        remembering = lru_cache(maxsize=8 * len(suggestions))
        self._split, self._patterns = remembering(_split), remembering(_patterns)
        self._bare = remembering(bare)

    def outcomes(self, texts: Sequence[str]) -> list[list[TermOutcome]]:
        """`texts` are how each suggestion's passage reads now."""
        draft, places, unread = self._draft(texts)
        self._detect(list(zip(unread, passages_of(draft, unread), strict=True)))
        self._analyzer.conclude([draft], self._detect)
        return [
            list(self._outcomes(suggestion, text, draft.clauses_in(place) if text else []))
            for suggestion, text, place in zip(self._suggestions, texts, places, strict=True)
        ]

    def _draft(self, texts: Sequence[str]) -> tuple[Report, list[Span], list[Clause]]:
        """The edited contract, where each passage now is, and the clauses of the paragraphs that changed."""
        report, pieces, places, done, shift = self._report, [], [], 0, 0
        stretches: list[tuple[range, int, int]] = []  # edited clauses, and how far their ends have moved
        for suggestion, text in zip(self._suggestions, texts, strict=True):
            start, end = suggestion.span
            pieces += [report.text[done:start], text]
            places.append((start + shift, start + shift + len(text)))
            before, done, shift = shift, end, shift + len(text) - (end - start)
            if text != report.text[start:end]:
                around = self._paragraphs(suggestion.positions)
                while stretches and stretches[-1][0].stop > around.start:
                    earlier, before, _ = stretches.pop()
                    around = range(min(earlier.start, around.start), max(earlier.stop, around.stop))
                stretches.append((around, before, shift))
        draft = Report(report.source, report.status, text="".join([*pieces, report.text[done:]]))
        draft.language, unread, position = report.language, [], 0
        for around, before, after in stretches:
            self._copy(draft, range(position, around.start), before)
            first, position = report.clauses[around.start], around.stop
            start, end = first.start + before, report.clauses[around[-1]].end + after
            blocks, segments = self._split(draft.text[start:end], first.language)
            draft.blocks += [replace(each, start=each.start + start, end=each.end + start) for each in blocks]
            for each in segments:
                span, lead_in = _moved((each.start, each.end), start), each.lead_in
                clause = Clause(*span, draft.text[slice(*span)], first.section, language=each.language)
                clause.lead_in = lead_in and _moved(lead_in, start)
                clause.heading = each.heading and clause.text == first.text and first.heading
                unread.append(clause)
                draft.clauses.append(clause)
        self._copy(draft, range(position, len(report.clauses)), shift)
        return draft, places, unread

    def _paragraphs(self, positions: range) -> range:
        """With the whole of any list that they belong to."""
        outline = self._outline
        opener = outline.paragraphs[positions.start].start
        while lead_ins := outline.lead_ins(opener):
            opener = outline.paragraphs[lead_ins[-1]].start
        last = max(at for own in (*outline.paragraphs[opener], *positions) for at in outline.with_items(own))
        return range(opener, outline.paragraphs[last].stop)

    def _copy(self, draft: Report, positions: range, shift: int) -> None:
        if not positions:
            return
        for clause in self._originals[positions.start : positions.stop]:
            copy = Clause(*_moved(clause.span, shift), clause.text, clause.section)
            copy.language, copy.heading = clause.language, clause.heading
            copy.lead_in = clause.lead_in and _moved(clause.lead_in, shift)
            draft.clauses.append(_judged_as(clause, copy))
        blocks, start, end = self._report.blocks, self._report.clauses[positions.start].start, clause.end
        first, last = (bisect_right(blocks, at, key=lambda block: block.end) for at in (start, end))
        draft.blocks += [Block(b.kind, b.start + shift, b.end + shift, b.depth) for b in blocks[first:last]]

    def _detect(self, pairs: list[tuple[Clause, Passage]]) -> None:
        if len(self._read) > _REMEMBERED:
            self._read.clear()
        new = {p: replace(clause) for clause, p in pairs if p not in self._own and p not in self._read}
        self._analyzer.detect((clause, passage) for passage, clause in new.items())
        self._read |= new
        for clause, passage in pairs:
            _judged_as(self._own.get(passage) or self._read[passage], clause)

    def _outcomes(self, suggestion: Suggestion, text: str, clauses: list[Clause]) -> Iterator[TermOutcome]:
        standing = [finding for clause in clauses for finding in clause.findings if finding.stands]
        aside = [finding for clause in clauses for finding in clause.set_aside]
        before = [finding for _, finding in suggestion.findings]
        is_edited = text != self._report.text[slice(*suggestion.span)]
        for category in dict.fromkeys(finding.category for finding in (*before, *standing)):
            left, saved, old = (
                [f for f in each if f.category == category] for each in (standing, aside, before)
            )
            missing = list(dict.fromkeys(each.id for finding in left or old for each in finding.missing))
            given = list(dict.fromkeys(each.id for finding in left or saved for each in finding.safeguards))
            is_flagged_by_a_person = not is_edited and not (saved and any(each.missing for each in old))
            if left or is_flagged_by_a_person:
                given = [s for s in given if left and s not in missing]
                yield TermOutcome(category, "left", given, missing, (left or old)[0].rationales[0].id)
            elif saved:
                yield TermOutcome(category, "safeguarded", given)
            elif self._is_deleted(suggestion, category, clauses):
                yield TermOutcome(category, "deleted")
            else:
                needs = category_named(category).needs
                wanted = dict.fromkeys(safeguard for needed in needs for safeguard in needed)
                given = [s for s in wanted if any(safeguard_key(s) in clause.cues for clause in clauses)]
                if any(set(needed) <= set(given) for needed in needs):
                    yield TermOutcome(category, "safeguarded", given)
                else:
                    yield TermOutcome(category, "unrecognised", given, [s for s in missing if s not in given])

    def _is_deleted(self, suggestion: Suggestion, category: str, clauses: list[Clause]) -> bool:
        """Only if all that is there is harmless or fair wording. Other words may hide the same term."""
        originals = self._originals[suggestion.positions.start : suggestion.positions.stop]
        language = originals[0].language
        harmless = [each.text for each in originals if all(f.category != category for f in each.findings)]
        fair = [
            suggestion.alone,
            deleted_note(language),
            *[suggestion.text] * (category not in suggestion.kept),
        ]
        flagged = {self._bare(clause.text) for clause in originals} - set(map(self._bare, harmless))
        patterns = self._patterns(PARAGRAPH_BREAK.join([*harmless, *fair]), language)
        return all(
            words not in flagged and any(pattern.fullmatch(words) for pattern in patterns)
            for words in (self._bare(clause.text) for clause in clauses)
        )


def _unweighed(report: Report) -> list[Clause]:
    """Each clause as the model left it: a list's finding goes back to its items, and rules are undone."""
    clauses = {clause.start: replace(clause, findings=[]) for clause in report.clauses}
    for clause in report.clauses:
        for finding in (*clause.weighed, *clause.removed):
            if finding.level_before_rules == 1:
                continue
            level = finding.level_before_rules or finding.level
            plain = replace(finding, level=level, level_before_rules=None, set_aside_because=None, covers=[])
            for start, _ in finding.covers:
                clauses[start].findings.append(plain)
            if len(finding.covers) < 2:  # one item joins its lead-in only if that has a finding too
                clauses[clause.start].findings.append(plain)
    return list(clauses.values())


def _patterns(text: str, language: str) -> list[re.Pattern[str]]:
    """For each sentence, one that matches it with its blanks filled in."""
    lines = text.split(PARAGRAPH_BREAK)
    known = (bare(line[start:end]) for line in lines for start, end in sentence_spans(line, language))
    return [re.compile(".{1,150}".join(map(re.escape, BLANK.split(each)))) for each in known]


def _judged_as(known: Clause, clause: Clause) -> Clause:
    """Weighing and rules change findings in place, so these are copies."""
    clause.findings, clause.cues = [replace(finding) for finding in known.findings], known.cues
    clause.near_misses = list(known.near_misses)
    return clause


def _moved(span: Span, shift: int) -> Span:
    return span[0] + shift, span[1] + shift


def _split(text: str, language: str) -> tuple[list[Block], list[Segment]]:
    """Blocks and clauses, by their offsets in a text that may have empty paragraphs."""
    lines = [line for line in re.finditer(r"\S(?:.*\S)?", text) if without_markers(f"{line[0]} ")]
    languages = Languages(language, {language}, [language] * len(lines), set(), [])
    blocks, segments = split_clauses([Paragraph(line[0]) for line in lines], languages)
    starts = [block.start for block in blocks]

    def placed(span: Span) -> Span:
        number = bisect_right(starts, span[0]) - 1
        return _moved(span, lines[number].start() - starts[number])

    for segment in segments:
        segment.start, segment.end = placed((segment.start, segment.end))
        segment.lead_in = segment.lead_in and placed(segment.lead_in)
    # A line that an edit left short is no heading.
    return [Block("paragraph", *line.span()) for line in lines], segments
