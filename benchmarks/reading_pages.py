"""Recall and precision of word 5-grams read from each NAME.html in a folder, against its NAME.expected.md."""

import re
from statistics import fmean

from harness import real_documents, row

from claudette.reading import Source, extract


def five_grams(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W_]+", text.lower())
    return {tuple(words[start : start + 5]) for start in range(len(words) - 4)}


def main() -> None:
    pages = sorted(real_documents(__doc__, "pages").glob("*.html"))
    recalls, precisions = [], []
    for page in pages:
        expected = five_grams(re.sub(r"\]\([^)]*\)", "]", page.with_suffix(".expected.md").read_text()))
        found = five_grams(extract(Source(page.name, page.read_bytes())).text)
        recalls.append(len(expected & found) / len(expected))
        precisions.append(len(expected & found) / len(found))
    for name, shares in (("recall", recalls), ("precision", precisions)):
        row(f"{name} on {len(pages)} pages", f"lowest {min(shares):.3f}", f"mean {fmean(shares):.4f}")


if __name__ == "__main__":
    main()
