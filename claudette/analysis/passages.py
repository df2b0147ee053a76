"""A clause as the model reads it and people judge it: its words, all its lead-ins, its heading, its key."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b

from claudette.analysis.report import Clause, Report
from claudette.reading.document import Span
from claudette.reading.markers import without_markers
from memnet.passage import Passage

# Every item of a list repeats its lead-ins, so endless ones would make the work quadratic.
MAX_CONTEXT_CHARACTERS = 1_500
_PLAIN = str.maketrans(dict.fromkeys("‘’‚", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("–—", "-"))


def passage_of(text: str, lead_in: str = "", heading: str = "", items: str = "") -> Passage:
    """List numbers are left off, so the passage's text is the end of the clause's."""
    lead_in, heading, items = (_shortened(without_markers(each)) for each in (lead_in, heading, items))
    return Passage(without_markers(text) or text, lead_in, heading, items)


def passages_of(report: Report, clauses: Iterable[Clause]) -> Iterator[Passage]:
    parents = {clause.span: clause.lead_in for clause in report.clauses}
    lead_ins: dict[Span | None, str] = {None: ""}
    for span in sorted({span for span in parents.values() if span}):  # outer lists begin first
        outer, words = lead_ins.get(parents.get(span), ""), without_markers(report.text[slice(*span)])
        lead_ins[span] = _shortened(f"{outer} {words}".strip())
    lists: dict[Span, list[str]] = defaultdict(list)
    for item in reversed(report.clauses):  # inner lists end first
        if item.lead_in:
            inner = reversed(lists.get(item.span, []))
            lists[item.lead_in].append(_shortened(" ".join([without_markers(item.text), *inner])))
    for clause in clauses:
        items = " ".join(reversed(lists.get(clause.span, [])))
        yield passage_of(clause.text, lead_ins[clause.lead_in], clause.section or "", items)


def key_of(passage: Passage) -> str:
    """The same for the same words in the same lists, in any document and under any heading.

    "We may:" says nothing by itself, so a lead-in's key takes in its items.
    """
    parts = [passage.lead_in, passage.text, *filter(None, [passage.items])]
    return blake2b("\0".join(map(bare, parts)).encode(), digest_size=16).hexdigest()


def keys_of(report: Report) -> list[str]:
    return [key_of(passage) for passage in passages_of(report, report.clauses)]


def bare(text: str) -> str:
    """The words alone, however they were numbered, wrapped or typeset."""
    text = " ".join(text.split())
    text = without_markers(text) or text
    return text if text.isascii() else text.translate(_PLAIN)


def _shortened(context: str) -> str:
    """Keeps both ends: a lead-in's start says who acts, and its end what the item continues."""
    if len(context) <= MAX_CONTEXT_CHARACTERS:
        return context
    half = (MAX_CONTEXT_CHARACTERS - 3) // 2
    return f"{context[:half]} … {context[-half:]}"
