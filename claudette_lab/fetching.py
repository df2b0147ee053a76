"""Brings the public corpora, from pinned commits or a local copy, and checks every hash."""

import csv
import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import httpx

from claudette.home import whole_file

HOST = "https://raw.githubusercontent.com"
_TOS100 = "federicoruggeri/Memnet_ToS/21dce3c609067e32a89f71d6a99fb6d69ae7670c"
_TOS30 = "nlp-unibo/bert-natural-explanations/d0bca733ad9977403e479a5ebcb4425e4435d9db"
_MULTILINGUAL = "nlp-unibo/Multilingual-Unfair-Clause-Detection/04d9878bfca0e1e17e7dd1cf7bd17fc4ce5fcd12"
# The start of a file's name here -> the start of its address. The first that fits is used.
_SOURCES = {
    "tos100/KB/": f"{_TOS100}/local_database/KB/",
    "tos100/dataset": f"{_TOS100}/local_database/ToS_100/dataset",
    "tos100/": f"{_TOS100}/prebuilt_folds/",
    "tos30/": f"{_TOS30}/datasets/ToS/",
    "multilingual/": f"{_MULTILINGUAL}/corpus/",
}
# Files with no address of their own.
LOCAL_ONLY = (
    "agb_de/clauses.csv",
    "pac/validation.csv",
    "plain/clauses.tsv",
    "tosdr/points.jsonl",
    "unfair_tos/unfair_tos.jsonl",
    "uokik/clauses.csv",
)


class FetchError(Exception):
    pass


def manifest() -> dict[str, str]:
    """Each file's SHA-256."""
    lines = files("claudette_lab").joinpath("corpora.sha256").read_text("utf-8").splitlines()
    corpora = {name: digest for digest, name in map(str.split, lines)}
    return corpora | {name: contract["sha256"] for name, contract in contracts().items()}


@cache
def contracts() -> dict[str, dict[str, str]]:
    """The contracts that our labels are for, each with its source and licence."""
    lines = files("claudette_lab").joinpath("contracts.csv").read_text("utf-8").splitlines()
    return {row["file"]: row for row in csv.DictReader(lines)}


def credit() -> str:
    sources = sorted({(contract["repository"], contract["licence"]) for contract in contracts().values()})
    lines = (f"  {repository}: {licence}" for repository, licence in sources)
    return "\n".join(["The contracts in text/ come from these GitHub repositories:", *lines])


def address_of(name: str) -> str:
    if contract := contracts().get(name):
        return f"{HOST}/{contract['repository']}/{contract['commit']}/{quote(contract['path'])}"
    prefix = next(prefix for prefix in _SOURCES if name.startswith(prefix))
    return f"{HOST}/{_SOURCES[prefix]}{name.removeprefix(prefix)}"


def fetch_corpora(target: Path, copy: Path | None, progress: Callable[[float], None]) -> int:
    """Returns how many files it brought. Those already in place are left, so a broken run can be repeated."""
    missing = {name: digest for name, digest in manifest().items() if not _holds(target / name, digest)}

    def bring(name: str) -> None:
        origin = str(_place_in(copy, name)) if copy else address_of(name)
        try:
            data = Path(origin).read_bytes() if copy else client.get(origin).raise_for_status().content
        except (OSError, httpx.HTTPError) as error:
            raise FetchError(f"{origin} could not be read: {error}") from error
        if name in missing and hashlib.sha256(data).hexdigest() != missing[name]:
            raise FetchError(f"{origin} is not the published file: its SHA-256 differs.")
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        with whole_file(target / name) as file:
            file.write(data)

    names = [*missing, *(name for name in LOCAL_ONLY if copy and (copy / name).is_file())]
    if copy and not _place_in(copy, "text").is_dir():  # a copy of the experts' corpora alone
        names = [name for name in names if name not in contracts()]
    with httpx.Client(timeout=60, follow_redirects=True) as client, ThreadPoolExecutor(4) as pool:
        for done, _ in enumerate(pool.map(bring, names), 1):
            progress(done / len(names))
    return len(names)


def lacking(folder: Path) -> list[str]:
    """The corpora, by their folders' names, of which some file is not there."""
    names = (*manifest(), *LOCAL_ONLY)
    return sorted({name.partition("/")[0] for name in names if not (folder / name).is_file()})


def _place_in(copy: Path, name: str) -> Path:
    beside = copy.resolve().parent / "documents" / name
    return beside if name.startswith("text") and not (copy / "text").is_dir() else copy / name


def _holds(path: Path, digest: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == digest
