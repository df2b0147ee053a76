"""Recall and precision of word 5-grams read from each NAME.html in a folder, against its NAME.expected.md."""

import argparse
import os
import re
from pathlib import Path
from statistics import fmean

from claudette.reading import Source, extract


def five_grams(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W_]+", text.lower())
    return {tuple(words[start : start + 5]) for start in range(len(words) - 4)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="?", type=Path, default=os.environ.get("CLAUDETTE_DOCUMENTS"))
    documents = parser.parse_args().documents
    if documents is None or not (pages := sorted((documents / "pages").glob("*.html"))):
        parser.error("Give the folder that holds pages/, here or in CLAUDETTE_DOCUMENTS.")
    recalls, precisions = [], []
    for page in pages:
        expected = five_grams(re.sub(r"\]\([^)]*\)", "]", page.with_suffix(".expected.md").read_text()))
        found = five_grams(extract(Source(page.name, page.read_bytes())).text)
        recalls.append(len(expected & found) / len(expected))
        precisions.append(len(expected & found) / len(found))
    print(f"| recall on {len(pages)} pages | lowest {min(recalls):.3f} | mean {fmean(recalls):.4f} |")
    print(
        f"| precision on {len(pages)} pages | lowest {min(precisions):.3f} | mean {fmean(precisions):.4f} |"
    )


if __name__ == "__main__":
    main()
