"""One report a line."""

from collections.abc import Iterable, Iterator

import msgspec

from claudette.analysis.exports.account import Options
from claudette.analysis.report import Report


def write(reports: Iterable[Report], options: Options) -> Iterator[bytes]:
    return (_line(report.to_json()) for report in reports)


def write_batch(results: Iterable[tuple[str | None, Report]], options: Options) -> Iterator[bytes]:
    for custom_id, report in results:
        yield _line(b'{"custom_id":%b,%b' % (msgspec.json.encode(custom_id), report.to_json()[1:]))


def _line(json: bytes) -> bytes:
    # JSON allows these unescaped, but many readers of lines break at them.
    for separator in "\x85\u2028\u2029":
        json = json.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return json + b"\n"
