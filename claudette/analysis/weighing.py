"""From flags on single clauses to findings in their context: one for each problem, standing or set aside."""

import re
from collections import defaultdict
from dataclasses import replace

from claudette.analysis.outline import Outline
from claudette.analysis.report import (
    Clause,
    Finding,
    GivenSafeguard,
    MissingSafeguard,
    RationaleMatch,
    Report,
    SetAside,
)
from claudette.analysis.safeguards import Surroundings, relevant_safeguards
from claudette.reading.document import Span
from memnet.detector import MAX_RATIONALES, Recognition
from memnet.memory import Memory
from memnet.passage import Match
from memnet.slots import SCOPES, safeguard_key
from rationales import GROUNDS, SAFEGUARDS, category_named
from rationales.catalogue import UNDERCUT, is_general

# How sure a cue must be, by its name or its kind. Those that set findings aside need most.
SURE = {"+": 0.9, "@": 0.6, "!": 0.9, "!eu": 0.4, safeguard_key(UNDERCUT): 0.25}
_PAUSE = re.compile(r"[,;:] ")

Terms = dict[tuple[int, str], list[int]]  # (a finding's position, its category) -> the clauses that state it


def sure_cues(clause: Clause, answer: Recognition, offset: int) -> dict[str, Span]:
    """Each with the phrases that hold its matching words. `offset` is where the passage's text starts."""
    cues = answer.cues
    sure = {name: cue for name, cue in cues.items() if cue.score >= SURE.get(name, SURE.get(name[0], 2))}
    # A sentence makes one statement of scope. "Except in the EU" also sounds a little like "in the EU".
    scopes = sorted((name for name in cues if name in SCOPES), key=lambda name: cues[name].score)
    sure = {name: cue for name, cue in sure.items() if name not in scopes[:-1]}
    if "!all" in sure and len(scopes) > 1 and cues[scopes[-2]].score >= 0.5:
        sure[scopes[-2]] = sure.pop("!all")
    # "This will not reduce your rights" sounds a little like taking them back.
    undercut = sure.get(safeguard_key(UNDERCUT))
    if undercut and undercut.score < 0.5 and any(n[0] == "+" and cue.score > 0.99 for n, cue in sure.items()):
        del sure[safeguard_key(UNDERCUT)]
    if all(name[0] == "@" for name in sure):
        return {}
    pauses = [clause.start + pause.start() for pause in _PAUSE.finditer(clause.text)]

    def phrases(cue: Match) -> Span:
        evidence = cue.evidence or [(0, clause.end - offset)]
        before = (at + 2 for at in pauses if at < offset + evidence[0][0])
        after = (at for at in pauses if at >= offset + evidence[-1][1])
        return max([offset, *before]), min([clause.end, *after])

    return {name: phrases(cue) for name, cue in sure.items()}


def weigh(report: Report, memory: Memory) -> None:
    if not report.flagged:
        return
    surroundings = Surroundings(report)
    terms, items = _join_lists(surroundings.outline), surroundings.outline.items
    for position, clause in enumerate(report.clauses):
        for finding in clause.findings:
            term = terms.get((position, finding.category)) or items.get(position) or [position]
            finding.qualified_by = surroundings.spans(position, finding.category)
            _weigh_safeguards(finding, term, surroundings, memory)
            statements = [surroundings.scope.statement_on(at, finding.category) for at in term]
            if None not in statements:
                spans = {_scope_words(report.clauses[at], at in term) for at in statements if at is not None}
                finding.set_aside_because = SetAside("out_of_scope", sorted(spans))
    for clause in report.flagged:
        worst_first = sorted(clause.findings, key=lambda finding: (-finding.level, -finding.score))
        clause.findings = [finding for finding in worst_first if not finding.set_aside_because]
        clause.set_aside = [finding for finding in worst_first if finding.set_aside_because]


def _scope_words(statement: Clause, is_the_term: bool) -> Span:
    return statement.cues.get("!own", statement.span) if is_the_term else statement.span


def _join_lists(outline: Outline) -> Terms:
    """A lead-in and its items make one finding of a category, which stands on the lead-in."""
    clauses = outline.clauses
    terms: Terms = {}
    for lead_in in sorted(outline.items, reverse=True):  # inner lists first
        flagged = defaultdict(list)
        for item in outline.items[lead_in]:
            for finding in clauses[item].findings:
                flagged[finding.category].append((item, finding))
        opener = clauses[lead_in]
        for category, members in flagged.items():
            own = [finding for finding in opener.findings if finding.category == category]
            if len(members) == 1 and not own:
                continue
            stating = [at for item, _ in members for at in terms.pop((item, category), [item])]
            # The lead-in's own reading is dropped: without its items it seems to give no reasons.
            joined = _joined([finding for _, finding in members])
            joined.covers = [clauses[at].span for at in stating]
            for item, finding in members:
                clauses[item].findings.remove(finding)
            opener.findings = [*(finding for finding in opener.findings if finding not in own), joined]
            opener.near_misses = [finding for finding in opener.near_misses if finding.category != category]
            terms[lead_in, category] = stating
    return terms


def _joined(findings: list[Finding]) -> Finding:
    """The worst leads, and a general rationale is kept only where no item has a narrower one."""
    findings = sorted(findings, key=lambda finding: (-finding.level, -finding.score))
    matches: dict[str, RationaleMatch] = {}
    for match in (match for finding in findings for match in finding.rationales):
        matches.setdefault(match.id, match)
    narrow = [match for match in matches.values() if not is_general(match.id, findings[0].category)]
    kept = (narrow or list(matches.values()))[:MAX_RATIONALES]
    score = max(finding.score for finding in findings)
    for number, match in enumerate(kept):
        match.score = min(match.score, kept[number - 1].score) if number else score
    return replace(findings[0], score=score, rationales=kept)


def _weigh_safeguards(finding: Finding, term: list[int], surroundings: Surroundings, memory: Memory) -> None:
    """A finding is safeguarded when every ground that it rests on has all of one set that it needs."""
    clauses = surroundings.outline.clauses
    needs = [memory.needs(match.id) for match in finding.rationales]
    wanted = [*relevant_safeguards(finding.category), *(s for own in needs for needed in own for s in needed)]
    given = surroundings.given(term, finding.category, wanted)
    undercut = given.pop(UNDERCUT, None) is not None
    for match in finding.rationales:
        if match.id in GROUNDS:
            given.pop(GROUNDS[match.id].denies, None)

    def text(safeguard: str) -> str:
        return (memory.safeguards.get(safeguard) or SAFEGUARDS[safeguard]).text

    finding.safeguards = [
        GivenSafeguard(s, text(s), clauses[at].cues[safeguard_key(s)]) for s, at in given.items()
    ]
    # Where no safeguard can save the ground, the category's own needs still say what a fair term would have.
    choices = [own or category_named(finding.category).needs for own in needs]
    nearest = [min(own, key=lambda needed: len(set(needed) - given.keys())) for own in choices if own]
    missing = [s for s in dict.fromkeys(s for needed in nearest for s in needed) if s not in given]
    if undercut and given and nearest and not missing:
        missing = [UNDERCUT]
    finding.missing = [MissingSafeguard(safeguard, text(safeguard)) for safeguard in missing]
    if all(needs) and not missing:
        used = {safeguard for needed in nearest for safeguard in needed}
        finding.set_aside_because = SetAside(
            "safeguarded", sorted({s.span for s in finding.safeguards if s.id in used})
        )
