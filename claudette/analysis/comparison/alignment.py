"""Which clauses of two versions are the same clause. Time is linear in their length."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from claudette.analysis.comparison.wording import ClauseWords

Pair = tuple[list[int], list[int]]  # runs of clauses, by index, in the old version and in the new

_CANDIDATES = 12
_PREFIX = 8
_NEAR = 6  # clauses


def align(old: list[ClauseWords], new: list[ClauseWords]) -> list[Pair]:
    """Pairs up equal clauses wherever they moved, then edited ones. The rest were added or removed."""
    aligner = _Aligner(old, new)
    aligner.pair_unique()
    aligner.pair_repeated()
    aligner.pair_resplit()
    equal = len(aligner.pairs)
    aligner.pair_edited()
    for pair in aligner.pairs[equal:]:
        aligner.absorb_neighbours(pair)
    aligner.pair_rewritten()
    return aligner.pairs


class _Aligner:
    def __init__(self, old: list[ClauseWords], new: list[ClauseWords]) -> None:
        self.old, self.new = old, new
        self.free_old, self.free_new = set(range(len(old))), set(range(len(new)))
        self.pairs: list[Pair] = []
        self.partner = {-1: -1, len(old): len(new)}

    def pair(self, olds: list[int], news: list[int]) -> None:
        self.pairs.append((olds, news))
        self.free_old.difference_update(olds)
        self.free_new.difference_update(news)
        self.partner.update(dict.fromkeys(olds, news[-1]))

    def pair_unique(self) -> None:
        in_old = Counter(wording.key for wording in self.old)
        in_new = _index((j, [wording.key]) for j, wording in enumerate(self.new))
        for i, wording in enumerate(self.old):
            if in_old[wording.key] == 1 == len(in_new[wording.key]):
                self.pair([i], [in_new[wording.key][0]])

    def pair_repeated(self) -> None:
        """Copies that kept a neighbour go first, so that the copy reported is the one that went."""
        for step in (1, -1):
            for i in sorted(self.free_old)[::step]:
                j = self.partner.get(i - step, -9) + step
                if j in self.free_new and self.old[i].key == self.new[j].key:
                    self.pair([i], [j])
        copies = _index((j, [self.new[j].key]) for j in sorted(self.free_new))
        for i, expected in self.expected_places():
            for j in _nearest(copies[self.old[i].key], expected, 1):
                copies[self.old[i].key].remove(j)
                self.pair([i], [j])

    def pair_resplit(self) -> None:
        """The same words, cut into clauses in other places."""
        starts = _index((j, [self.new[j].key[:_PREFIX]]) for j in sorted(self.free_new))
        for i, expected in self.expected_places():
            key = self.old[i].key
            alike = (_nearest(starts[key[:size]], expected, _CANDIDATES) for size in range(1, _PREFIX + 1))
            for j in sorted({expected}.union(*alike), key=lambda j: abs(j - expected)):
                if runs := self.equal_runs(i, j):
                    self.pair(*runs)
                    break

    def equal_runs(self, i: int, j: int) -> Pair | None:
        olds: list[int] = []
        news: list[int] = []
        left = right = ""  # what one side has read and the other has yet to
        while left or right or not olds:
            if not left:
                if i not in self.free_old:
                    return None
                olds.append(i)
                left, i = self.old[i].key, i + 1
            if not right:
                if j not in self.free_new:
                    return None
                news.append(j)
                right, j = self.new[j].key, j + 1
            shared = min(len(left), len(right))
            if left[:shared] != right[:shared]:
                return None
            left, right = left[shared:], right[shared:]
        return olds, news

    def pair_edited(self) -> None:
        phrases = _index((j, _phrases(self.new[j])) for j in sorted(self.free_new))
        scored = []
        for i, expected in self.expected_places():
            shared: Counter[int] = Counter()
            for phrase in _phrases(self.old[i]):
                shared.update(_nearest(phrases[phrase], expected, _CANDIDATES))
            nearby = self.free_new.intersection(range(expected - 2, expected + 3))
            for j in nearby.union(j for j, _ in shared.most_common(_CANDIDATES)):
                scored.append((_likeness(self.old[i], self.new[j]), abs(j - expected), i, j))
        scored.sort(key=lambda score: (-score[0], *score[1:]))
        for likeness, _, i, j in scored:
            if i in self.free_old and j in self.free_new and likeness >= self.likeness_needed(i, j):
                self.pair([i], [j])

    def pair_rewritten(self) -> None:
        """A flagged clause with hardly a word kept, in whose place stands one on its topic, or just one."""
        for i, expected in self.expected_places():
            if not (categories := _categories(self.old[i])):
                continue
            nearby = sorted(self.free_new.intersection(range(expected - _NEAR, expected + _NEAR)))
            alike = [j for j in nearby if not categories.isdisjoint(_categories(self.new[j]))]
            between = (self.partner.get(i - 1), self.partner.get(i + 1)) == (expected - 1, expected + 1)
            in_place = [expected] if between and expected in self.free_new else []
            if candidates := alike or in_place:
                self.pair([i], [max(candidates, key=lambda j: _likeness(self.old[i], self.new[j]))])

    def likeness_needed(self, i: int, j: int) -> float:
        """Less for clauses that stand in the same place, or are flagged for the same thing."""
        kept_neighbours = sum(self.partner.get(i + step) == j + step for step in (-1, 1))
        if kept_neighbours == 2:
            return 0.2
        if kept_neighbours or not _categories(self.old[i]).isdisjoint(_categories(self.new[j])):
            return 0.3
        return 0.7 if min(len(self.old[i].words), len(self.new[j].words)) < 4 else 0.5

    def absorb_neighbours(self, pair: Pair) -> None:
        """An edit may split a sentence or join two. A neighbour joins if the other side has its words."""
        olds, news = pair
        sides = ((olds, self.old, self.free_old), (news, self.new, self.free_new))
        grown = True
        while grown:
            grown = False
            for (run, side, free), (other_run, other_side, _) in (sides, sides[::-1]):
                other = [word for index in other_run for word in other_side[index].words]
                for neighbour in sorted(free.intersection((run[0] - 1, run[-1] + 1))):
                    before, after = (
                        LCSseq.similarity([word for index in indices for word in side[index].words], other)
                        for indices in (run, sorted([*run, neighbour]))
                    )
                    if after - before >= 0.6 * len(side[neighbour].words):
                        run[:] = sorted([*run, neighbour])
                        free.remove(neighbour)
                        grown = True

    def expected_places(self) -> Iterable[tuple[int, int]]:
        """Each unpaired old clause, and where it would stand in the new version."""
        expected = 0
        for i in range(len(self.old)):
            if i in self.free_old:
                yield i, expected
            expected = self.partner.get(i, expected) + 1


def _index(entries: Iterable[tuple[int, Iterable[str]]]) -> dict[str, list[int]]:
    index = defaultdict(list)
    for position, keys in entries:
        for key in keys:
            index[key].append(position)
    return index


def _nearest(positions: list[int], target: int, count: int) -> list[int]:
    if len(positions) <= count:
        return list(positions)
    middle = bisect_left(positions, target)
    around = positions[max(middle - count, 0) : middle + count]
    return sorted(around, key=lambda position: abs(position - target))[:count]


def _phrases(wording: ClauseWords) -> Iterable[str]:
    return dict.fromkeys(map(" ".join, pairwise(["", *wording.words, ""])))


def _categories(wording: ClauseWords) -> set[str]:
    return {finding.category for finding in wording.clause.weighed}


def _likeness(old: ClauseWords, new: ClauseWords) -> float:
    """The share of words in common. A clause that was kept and much extended is also alike."""
    common = LCSseq.similarity(old.words, new.words)
    shorter = min(len(old.words), len(new.words))
    likeness = 2 * common / (len(old.words) + len(new.words))
    return max(likeness, 0.6 * common / shorter) if shorter >= 5 else likeness
