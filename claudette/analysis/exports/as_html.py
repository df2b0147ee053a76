"""One self-contained page: no scripts, and nothing fetched from elsewhere."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from jinja2 import Environment, PackageLoader, StrictUndefined

from claudette.analysis.exports.account import Account, Options, disclaimer
from claudette.analysis.exports.characters import printable
from claudette.translation import Translator


def write(accounts: Iterable[Account], options: Options) -> Iterator[bytes]:
    return render("report.html", options.words, accounts=accounts)


def render(template: str, words: Translator, **context: object) -> Iterator[bytes]:
    context |= {"_": words.gettext, "language": words.language, "disclaimer": disclaimer(words)}
    fragments = _environment().get_template(template).generate(context)
    while chunk := list(islice(fragments, 2000)):
        yield "".join(chunk).encode()


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
