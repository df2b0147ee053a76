"""Whether ten contracts give the same findings in every format as in plain text."""

import re
from collections import Counter

from harness import real_documents, row

from claudette.analysis import Analyzer
from claudette.reading import Source, extract
from tests.reading.files import WRITERS

# The layout rules were tuned on ten other contracts.
CONTRACTS = "Bandcamp Bitwarden Coursera Flickr Goodreads Imgur Meetup Substack Tumblr Waze"


class Scores(dict[bytes, bytes]):
    """Spares scoring again a passage that two formats read alike."""

    def get_many(self, keys: list[bytes]) -> dict[bytes, bytes]:
        return {key: self[key] for key in keys if key in self}

    def put_many(self, scores: dict[bytes, bytes]) -> None:
        self.update(scores)


def findings(analyzer: Analyzer, data: bytes) -> Counter[tuple[str, str, int]]:
    return Counter(
        (re.sub(r"\W", "", clause.text), finding.category, finding.level)
        for clause in analyzer.analyze(Source("terms", data)).clauses
        for finding in clause.findings
    )


def main() -> None:
    documents = real_documents(__doc__, "text/en")
    analyzer = Analyzer(cache=Scores())
    shared: Counter[str] = Counter()
    either: Counter[str] = Counter()
    for name in CONTRACTS.split():
        markdown = (documents / f"{name}.md").read_bytes()
        paragraphs = extract(Source("terms.md", markdown)).paragraphs
        found = {form: findings(analyzer, write(paragraphs)) for form, write in WRITERS.items()}
        found["Markdown"] = findings(analyzer, markdown)
        plain = found.pop("TXT")
        for form, own in found.items():
            shared[form] += (own & plain).total()
            either[form] += (own | plain).total()
    for form, total in either.items():
        row(form, f"{shared[form] / total:.1%}", f"{shared[form]} of {total} findings")


if __name__ == "__main__":
    main()
