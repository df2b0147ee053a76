"""The experts' own wording of the built-in rationales, once the corpora are fetched."""

from pathlib import Path


def expert_wording(corpora: Path) -> dict[str, str]:
    """Maps a rationale's id to its line in the ToS-100 knowledge base."""
    return {
        f"{path.name.removesuffix('_KB.txt')}-{number}": " ".join(line.split())
        for path in sorted(corpora.glob("tos100/KB/*_KB.txt"))
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
    }
