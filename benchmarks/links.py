"""Linking findings to their exceptions, in 8,000 words and in ten times that."""

import time

from synthetic import WORDS_A_CLAUSE, report_of, sentences

from claudette.analysis.links import link_qualifiers

SAVINGS = (
    "Nothing in these terms limits our liability for fraud.",
    "This section does not apply to consumers in the EU.",
    "Subject to section 12, you may opt out of arbitration.",
)


def milliseconds(words: int) -> float:
    texts = sentences(words // WORDS_A_CLAUSE)
    for position in range(0, len(texts), 40):
        texts[position] = SAVINGS[position % len(SAVINGS)]
    report = report_of(texts)
    link_qualifiers(report)  # compiles the patterns
    started = time.process_time()
    link_qualifiers(report)
    return (time.process_time() - started) * 1000


if __name__ == "__main__":
    print(f"| links | 8,000 words: {milliseconds(8_000):.1f} ms | 80,000: {milliseconds(80_000):.0f} ms |")
