"""One report a line."""

from collections.abc import Iterable, Iterator

import msgspec

from claudette.analysis.exports.account import Account, Options


def write(accounts: Iterable[Account], options: Options) -> Iterator[bytes]:
    for account in accounts:
        json = account.report.to_json()
        if options.in_batch:
            json = b'{"custom_id":%b,%b' % (msgspec.json.encode(account.custom_id), json[1:])
        # JSON allows these unescaped, but many readers of lines break at them.
        for separator in "\x85\u2028\u2029":
            json = json.replace(separator.encode(), b"\\u%04x" % ord(separator))
        yield json + b"\n"
