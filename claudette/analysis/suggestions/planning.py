"""One suggestion for each flagged clause or list, chosen so that the whole contract reads well with them.

A term that only lacks safeguards keeps its words and gains them. Any other gives way to model wording, which
a contract needs only once: its other terms of that kind are deleted.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise

from claudette.analysis.outline import Outline
from claudette.analysis.report import Finding, Report
from claudette.analysis.safeguards import REACH
from claudette.analysis.suggestions import sentences
from claudette.analysis.suggestions.suggestion import Caution, Suggestion, deleted_note
from claudette.analysis.suggestions.terms import Term, distinct, term_of
from claudette.reading.document import PARAGRAPH_BREAK
from claudette.reading.markers import BULLET, without_markers
from rationales import SAFEGUARDS, Rationale, category_named
from rationales.catalogue import UNDERCUT, is_general
from rationales.phrasebook import Names, Parties, Phrasebook, phrasebook

_LABEL = re.compile(r".{1,80}? \| |\w+(?: \w+){0,2}: (?=[A-ZÀ-Ý])")  # a row's first cell, or "In short: "
_DEFINITION = re.compile(r"\([^()]{0,40}[“\"„«][^()]{1,60}\)")
_PERIOD = re.compile(r" \(?\d{1,3}\)? [^\W\d]{3}")
_TITLE_WORDS = 6


def suggest(report: Report, house: Mapping[str, Rationale] | None = None) -> list[Suggestion]:
    """For the findings that stand, in reading order. `house` has the rationales with their own wording."""
    return _Planner(report, house or {}).suggestions()


class _Planner:
    def __init__(self, report: Report, house: Mapping[str, Rationale]) -> None:
        self._report, self._clauses, self._house = report, report.clauses, house
        self._outline = Outline(report)
        self._said: dict[str, list[int]] = defaultdict(list)  # wording -> where it has been put
        self._named: dict[str, Names] = {}  # by language
        self._kept: set[tuple[int, str]] = set()  # the sections and categories of the terms that stay

    def suggestions(self) -> list[Suggestion]:
        passages = self._passages()
        terms = {
            each.span: [term_of(found, at, self._book(at), self._house) for at, found in each.findings]
            for each in passages
        }
        crowd = Counter((self._section(t.position), t.category) for own in terms.values() for t in own)

        def precedence(passage: Suggestion) -> tuple[bool, int, bool]:
            """Terms that stay come first, and wording goes to the section that is most about its subject."""
            own = terms[passage.span]
            keeps = all(term.keeps for term in own)
            is_simple = len(passage.positions) == len(own) == 1  # others take a proviso badly
            size = max(crowd[self._section(term.position), term.category] for term in own)
            return not keeps, -size, keeps and is_simple

        for passage in sorted(passages, key=precedence):
            self._word(passage, terms[passage.span])
        self._hold_places(passages)
        return passages

    def _passages(self) -> list[Suggestion]:
        passages: list[Suggestion] = []
        for position, clause in enumerate(self._clauses):
            if not (found := [(position, finding) for finding in clause.findings if finding.stands]):
                continue
            first = self._opener(position, [finding for _, finding in found])
            last = max(self._outline.with_items(first))
            while passages and passages[-1].positions.stop > first:
                inner = passages.pop()
                first, last = min(first, inner.positions.start), max(last, inner.positions[-1])
                found = inner.findings + found
            span = self._clauses[first].words_start, self._clauses[last].end
            passages.append(Suggestion(span, range(first, last + 1), found))
        return passages

    def _opener(self, position: int, findings: list[Finding]) -> int:
        """An item that is a sentence of its own is fixed by itself, and any other with its list."""
        book, text = self._book(position), without_markers(self._clauses[position].text)
        lead_in = self._outline.lead_in.get(position)
        if lead_in is None or not book:
            return position
        stands_alone = text[:1].isupper() and sentences.takes_a_proviso(text) and sentences.duties(book, text)
        if stands_alone and all(book.tells(finding.category, text) for finding in findings):
            return position
        return self._opener(lead_in, findings)

    def _word(self, passage: Suggestion, terms: list[Term]) -> None:
        first = passage.positions.start
        passage.text = passage.alone = old = self._report.text[slice(*passage.span)]
        if not all(term.wordings for term in terms):
            passage.cautions.append(Caution.NO_WORDING)
        if not (terms := [term for term in terms if term.wordings]):
            return
        if not (book := self._book(first)):  # only the house has wording
            passage.text = passage.alone = " ".join(dict.fromkeys(term.wordings[0] for term in terms))
            passage.by_house = True
            return
        parties = self._names(book, self._clauses[first].language).for_passage(old)
        passage.by_house = any(term.by_house for term in terms)
        alone = (sentence for term in distinct(terms) for sentence in self._in_full(book, term))
        passage.alone = book.fill(" ".join(dict.fromkeys(alone)), parties)
        label = "".join(_LABEL.findall(old)[:1]) if _LABEL.match(old) else ""
        if len(passage.positions) > 1:
            label, kept = "", self._reword_list(book, passage, terms)
        elif self._is_no_term(book, old, terms):
            passage.cautions.append(Caution.DOUBTFUL)
            return
        else:
            kept = self._reword_sentence(book, passage, old.removeprefix(label), terms, parties)
        staying = [term for term in terms if term.keeps]
        # For terms that took no proviso, a short sentence in place of those that would repeat.
        conditions = [each for term in staying for each in self._provisos(book, term, is_simple=False)]
        added = list(filter(None, [sentences.listing(book, "applies", conditions)]))
        wanted = [(term, safeguard) for term in staying for safeguard in self._lacking(term)]
        passage.kept = [term.category for term in staying]
        self._kept |= {(self._section(first), category) for category in passage.kept}
        # What limits the term stands next to it.
        wanted.sort(key=lambda pair: SAFEGUARDS[pair[1]].reach != "term")
        for term, safeguard in wanted:
            added += self._safeguard(book, passage, term, safeguard)
        for term in distinct([term for term in terms if not term.keeps and not term.deletes]):
            added += self._replacement(book, passage, term)
        gap = PARAGRAPH_BREAK if PARAGRAPH_BREAK in kept else " "
        text = gap.join(filter(None, [kept, book.fill(" ".join(added), parties)]))
        passage.alone = label + passage.alone
        if not text and label.endswith("| "):
            text = deleted_note(self._clauses[first].language)
        passage.text = label + text if text else ""
        if passage.text == old and Caution.ELSEWHERE not in passage.cautions:
            passage.text = passage.alone
        self._caution(book, passage, terms)

    def _is_no_term(self, book: Phrasebook, text: str, terms: list[Term]) -> bool:
        """A title, or a right of the customer's, which a proviso would only cut down."""
        if len(text.split()) <= _TITLE_WORDS and not sentences.takes_a_proviso(text) and text.istitle():
            return True
        return all(term.is_a_power for term in terms) and sentences.is_the_customers(book, text)

    def _reword_sentence(
        self, book: Phrasebook, passage: Suggestion, old: str, terms: list[Term], parties: Parties
    ) -> str:
        """What stays of it. A term whose words cannot stay is no longer one that `keeps`."""
        if not all(term.by_house or book.tells(term.category, old) for term in terms):
            passage.cautions.append(Caution.DOUBTFUL)
        parts = self._parts(book, old, terms)
        kept = []
        for part in parts:
            here = [
                term
                for term in terms
                if book.tells(term.category, part) or not book.tells(term.category, old) or term.by_house
            ]
            if sentences.is_the_customers(book, part):
                here = [term for term in here if not term.is_a_power]
            staying = [term for term in here if term.keeps]
            mended = sentences.without_denials(book, part, [s for term in staying for s in term.denied])
            # "We may end it without liability" has lost its exclusion with the phrase that was struck.
            cured = [t for t in here if book.tells(t.category, part) and not book.tells(t.category, mended)]
            if any(not term.keeps and term not in cured for term in here):
                for term in staying:
                    term.keeps = False
                if sentences.duties(book, part) > len(here) or book.found("joints", part):
                    passage.cautions.append(Caution.SAYS_MORE)
                continue
            for term in cured:
                term.deletes = True
            mended = sentences.as_sentence(mended) if len(parts) > 1 else mended
            conditions = [
                book.fill(condition, parties)
                for term in staying
                if self._takes_provisos(book, term, mended)
                for condition in self._provisos(book, term, is_simple=len(staying) == 1)
            ]
            kept.append(sentences.provided(book, mended, conditions))
        if kept and len(parts) > 1:
            if kept == list(map(sentences.as_sentence, parts)):
                return old
            passage.cautions.append(Caution.SPLIT)
        return " ".join(kept)

    def _parts(self, book: Phrasebook, text: str, terms: list[Term]) -> list[str]:
        """A sentence is split only if some of it has to go, or is the customer's own right."""
        parts = sentences.statements(
            book, text, lambda part: any(book.tells(t.category, part) for t in terms)
        )
        stays = all(term.keeps for term in terms)
        return (
            [text] if stays and not any(sentences.is_the_customers(book, part) for part in parts) else parts
        )

    def _reword_list(self, book: Phrasebook, passage: Suggestion, terms: list[Term]) -> str:
        clauses = {at: self._clauses[at] for at in passage.positions}
        texts = {at: self._report.text[clause.words_start : clause.end] for at, clause in clauses.items()}
        starts = {clause.start: at for at, clause in clauses.items()}
        gone: set[int] = set()
        for term in terms:
            stating = [starts[start] for start, _ in term.finding.covers if start in starts]
            if term.keeps:
                for at in {*stating, term.position, *self._outline.lead_ins(term.position)} & texts.keys():
                    texts[at] = sentences.without_denials(book, texts[at], term.denied)
            else:
                gone |= self._stating(book, passage, term, stating)
        for lead_in in reversed(passage.positions):
            if (items := self._outline.items.get(lead_in)) and gone.issuperset(items):
                gone.add(lead_in)
        # Later sentences of an item go with it only if they are flagged, and then they are in `gone`.
        left = [at for at in passage.positions if at not in gone and texts[at].strip(" ;,.")]
        for term in terms:
            term.keeps = term.keeps and term.position not in gone
        if left and left[-1] != passage.positions[-1]:
            texts[left[-1]] = sentences.closed(book, texts[left[-1]])
        pieces = [texts[at] for at in left[:1]]
        for before, at in pairwise(left):
            # What is left of an item keeps the item's line and number.
            opener = max(self._outline.paragraphs[at].start, before + 1)
            pieces += [self._report.text[clauses[opener - 1].end : clauses[opener].words_start], texts[at]]
        return "".join(pieces)

    def _stating(self, book: Phrasebook, passage: Suggestion, term: Term, flagged: list[int]) -> set[int]:
        """The clauses that go with a term of a list. Items go with a lead-in that itself states the term."""
        whole = self._outline.with_items(term.position)
        if len(whole) == 1:
            return set(whole)
        is_the_term = book.tells(term.category, self._clauses[term.position].text)
        # "By signing up you agree to:" opens a list of duties, which must not be lost with it.
        opens_duties = category_named(term.category).group == "consent"
        if is_the_term and not opens_duties:
            passage.cautions += [Caution.SAYS_MORE] * (len(flagged) < len(whole) - 1)
            return set(whole)
        passage.cautions += [Caution.LIST_KEPT] * (not flagged)
        return {at for item in flagged for at in self._outline.with_items(item)}

    def _lacking(self, term: Term) -> list[str]:
        # Any mention of refunds may be taken for the promise of one, and a second promise does no harm.
        given = {safeguard.id for safeguard in term.finding.safeguards} - {"refund"}
        return [safeguard for safeguard in term.gives if safeguard not in given]

    def _takes_provisos(self, book: Phrasebook, term: Term, sentence: str) -> bool:
        """Not if they would seem to limit something else, such as a promise of notice."""
        promises = sentences.duties(book, sentence) > 1 and any(
            cue[0] == "+" for cue in self._clauses[term.position].cues
        )
        is_last = book.tells(term.category, sentences.ending(book, sentence))
        is_vague = is_general(term.finding.rationales[0].id, term.category)
        is_a_right = not is_vague or sentences.duties(book, sentence) > 0
        return sentences.takes_a_proviso(sentence) and is_last and is_a_right and not promises

    def _provisos(self, book: Phrasebook, term: Term, is_simple: bool) -> list[str]:
        """Takes from the term what is better said in its own sentence: its limits, and what would repeat."""
        adds, provisos = book.adds(term.category), book.provisos(term.category)
        taken = [
            safeguard
            for safeguard in self._lacking(term)
            if safeguard in provisos
            and not self._serves(adds[safeguard], safeguard, term)
            and (self._said[adds[safeguard]] or (is_simple and SAFEGUARDS[safeguard].reach == "term"))
        ]
        term.gives = tuple(safeguard for safeguard in term.gives if safeguard not in taken)
        return [provisos[safeguard] for safeguard in taken]

    def _safeguard(self, book: Phrasebook, passage: Suggestion, term: Term, safeguard: str) -> list[str]:
        """The sentence that gives it, unless the section has that already."""
        sentence, section = book.adds(term.category).get(safeguard), self._outline.sections[term.position]
        if sentence is None:
            return []
        if self._serves(sentence, safeguard, term) or any(at in section for at in self._said[sentence]):
            self._lean(passage, sentence)
            return []
        self._said[sentence].append(term.position)
        return [sentence]

    def _replacement(self, book: Phrasebook, passage: Suggestion, term: Term) -> list[str]:
        [wording] = term.wordings
        if self._said[wording] or (
            term.gives and (self._section(term.position), term.category) in self._kept
        ):
            self._lean(passage, wording)
            return []
        self._said[wording].append(term.position)
        # A sentence of the wording may be a safeguard that the contract has been given already.
        for sentence in book.adds(term.category).values():
            if sentence in wording and self._said[sentence]:
                wording = wording.replace(sentence, "").strip()
        wanted = (safeguard for safeguard in term.gives if SAFEGUARDS[safeguard].reach == "section")
        return [wording, *(each for s in wanted for each in self._safeguard(book, passage, term, s))]

    def _in_full(self, book: Phrasebook, term: Term) -> list[str]:
        adds = book.adds(term.category)
        return [*term.wordings, *(adds[s] for s in term.gives if SAFEGUARDS[s].reach == "section")]

    def _serves(self, sentence: str, safeguard: str, term: Term) -> bool:
        """Whether it has been put where it counts for this term too."""
        reach, section = SAFEGUARDS[safeguard].reach, self._outline.sections[term.position]
        return any(
            reach == "contract"
            or at == term.position
            or (reach == "section" and at in section and abs(at - term.position) < REACH / 2)
            for at in self._said[sentence]
        )

    def _lean(self, passage: Suggestion, wording: str) -> None:
        if not any(at in passage.positions for at in self._said[wording]):
            passage.cautions.append(Caution.ELSEWHERE)

    def _caution(self, book: Phrasebook, passage: Suggestion, terms: list[Term]) -> None:
        old = self._report.text[slice(*passage.span)]
        if any(each not in passage.text for each in _DEFINITION.findall(old)):
            passage.cautions.append(Caution.DEFINES)
        if passage.kept and _PERIOD.search(old) and re.search(r"\[\d+\]", passage.text):
            passage.cautions.append(Caution.PERIOD)
        for _, finding in passage.findings:
            if any(missing.id == UNDERCUT for missing in finding.missing):
                passage.cautions.append(Caution.UNDERCUT)
        for term in terms:
            if not term.keeps and category_named(term.category).group == "disputes":
                section = self._outline.sections[term.position]
                near = self._clauses[term.position : min(section.stop, term.position + REACH)]
                if sum(not each.findings and book.tells(term.category, each.text) for each in near) > 2:
                    passage.cautions.append(Caution.PROCEDURE)
        passage.cautions = list(dict.fromkeys(passage.cautions))

    def _hold_places(self, passages: list[Suggestion]) -> None:
        """An emptied section or numbered paragraph says so, which keeps references to others right."""
        gone = {at for passage in passages if not passage.text for at in passage.positions}
        for passage in passages:
            first = passage.positions.start
            paragraph, section = self._outline.paragraphs[first], self._outline.sections[first]
            opening = self._report.text[
                self._clauses[first - 1].end if first else 0 : passage.span[0]
            ].strip()
            is_numbered = opening not in ("", BULLET) and first not in self._outline.lead_in
            parts = [paragraph] if is_numbered or self._clauses[paragraph.start].heading else []
            parts += [section] if self._clauses[section.start].heading else []
            if not passage.text and any(
                first - part.start <= self._clauses[part.start].heading
                and all(at in gone or self._clauses[at].heading for at in part)
                for part in parts
            ):
                passage.text = deleted_note(self._clauses[first].language)

    def _names(self, book: Phrasebook, language: str) -> Names:
        if language not in self._named:
            own = (clause.text for clause in self._clauses if clause.language == language)
            self._named[language] = Names(book, " ".join(own))
        return self._named[language]

    def _book(self, position: int) -> Phrasebook | None:
        return phrasebook(self._clauses[position].language)

    def _section(self, position: int) -> int:
        return self._outline.sections[position].start
