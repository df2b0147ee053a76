"""What an expert asks to change, and whether it can be done."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from claudette.analysis.exports.characters import printable
from claudette.knowledge.catalogue import Entry
from rationales import PackError, Rationale


class StaleEditError(PackError):
    """Somebody else saved while this edit was open."""


@dataclass(frozen=True)
class Change:
    put: Sequence[Rationale] = ()  # new or edited; a retired one is brought back
    retire: Sequence[str] = ()
    high_recall: bool | None = None
    based_on: Mapping[str, int] = field(default_factory=dict)  # id: the revision that the editor saw


def steps(change: Change, catalogue: dict[str, Entry], by: str) -> Iterator[tuple[Rationale, bool]]:
    """Each rationale that would differ, and whether it would be retired."""
    for key, seen in change.based_on.items():
        if (entry := catalogue.get(key)) and entry.revision and entry.number != seen:
            raise StaleEditError(f"{entry.revision.saved_by} changed {key} while you were writing.")
    for key in dict.fromkeys(change.retire):
        if key not in catalogue:
            raise PackError(f"There is no rationale {key}.")
        if not catalogue[key].retired:
            yield catalogue[key].rationale, True
    for given in change.put:
        entry = catalogue.get(given.id)
        if entry and entry.rationale.category != given.category:
            raise PackError(f"{given.id} is a rationale of {entry.rationale.category}. Use another id.")
        rationale = _credited(_tidy(given), entry.shipped if entry else None, by)
        if not entry or entry.retired or entry.rationale != rationale:
            yield rationale, False


def _tidy(rationale: Rationale) -> Rationale:
    def line(text: str) -> str:
        return " ".join(printable(text).split())

    return replace(
        rationale,
        text=line(rationale.text),
        examples=tuple(dict.fromkeys(map(line, rationale.examples))),
        author=line(rationale.author),
        legal_basis=tuple(filter(None, map(line, rationale.legal_basis))),
    )


def _credited(rationale: Rationale, shipped: Rationale | None, by: str) -> Rationale:
    """A built-in's credit goes with its wording, and with no other."""
    if shipped and rationale.text == shipped.text:
        return replace(rationale, author=shipped.author)
    if shipped and rationale.author in ("", shipped.author):
        return replace(rationale, author=by)
    return rationale
