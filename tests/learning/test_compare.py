import random

import pytest

from claudette.learning.comparison import compare

FIXED = ({"arbitration": True}, [], ["arbitration"])
BROKEN = ({"jurisdiction": True}, ["jurisdiction"], [])
KEPT = (["arbitration"], ["arbitration"])


@pytest.mark.parametrize(
    ("held_out", "unjudged", "kind", "reason"),
    [
        ([FIXED] * 5, [KEPT] * 10, "better", "fixes 5 and breaks 0"),
        ([FIXED] * 4, [], "unclear", "chance"),
        ([], [], "unclear", "No judgement"),
        ([FIXED, BROKEN, BROKEN], [], "worse", "fixes 1 and breaks 2"),
        ([FIXED] * 30 + [BROKEN] * 2, [], "unclear", "more mistakes in: Jurisdiction"),
        ([({"arbitration": False}, ["arbitration"], [])] * 20 + [BROKEN], [], "unclear", "F1 is lower"),
        ([FIXED] * 30, [KEPT] * 5 + [(["arbitration"], [])] * 5, "unclear", "drops 5 of 10"),
        ([FIXED] * 30, [KEPT] * 4 + [([], ["arbitration"])] * 5, "unclear", "adds 5 flags"),
    ],
)
def test_the_verdict_and_its_reason(held_out, unjudged, kind, reason):
    verdict = compare(held_out, unjudged).verdict
    assert verdict.kind == kind and reason in verdict.reason


def test_a_worse_model_does_not_pass_though_a_fifth_of_the_held_out_labels_are_wrong():
    chance = random.Random(0)

    def guess(truth, error):
        return ["arbitration"] * (truth != (chance.random() < error))

    for _ in range(200):
        truths = [chance.random() < 0.3 for _ in range(100)]
        held_out = [({"arbitration": bool(guess(t, 0.2))}, guess(t, 0.05), guess(t, 0.2)) for t in truths]
        assert compare(held_out, []).verdict.kind != "better"
