"""The documents in a ZIP. Nothing is unpacked to disk, so a member's path is only its name."""

import zlib
from contextlib import suppress
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from claudette.reading.document import DamagedError, ReadError

_DAMAGE = (BadZipFile, EOFError, NotImplementedError, OSError, ValueError, OverflowError, zlib.error)
_LITTER = {"__macosx", "thumbs.db", "desktop.ini"}
_ENCRYPTED, _NAME_IN_UTF8 = 0x1, 0x800


class Archive:
    """Raises ReadError for a damaged archive, and `read` for a member that cannot be unpacked."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._zip = ZipFile(file)
        except _DAMAGE as error:
            raise DamagedError("ZIP") from error

    def members(self) -> list[tuple[str, ZipInfo]]:
        named = ((_name(member), member) for member in self._zip.infolist())
        return [(name, member) for name, member in named if _is_document(name)]

    def read(self, member: ZipInfo) -> bytes:
        if member.flag_bits & _ENCRYPTED:
            raise ReadError("encrypted", "This ZIP has a password. Pack the files without one, and retry.")
        # With the other methods zipfile puts no bound on what one chunk unpacks to.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ReadError("unsupported_format", "Pack the ZIP with ordinary (deflate) compression.")
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)
        except _DAMAGE as error:
            raise DamagedError("ZIP") from error


def _name(member: ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _NAME_IN_UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            return name.encode("cp437").decode()
    return name


def _is_document(name: str) -> bool:
    """Not a folder, nor what macOS, Windows, Word or git leave in one."""
    parts = [part for part in name.lower().split("/") if part not in (".", "..")]
    hidden = any(part in _LITTER or part.startswith((".", "~$")) for part in parts)
    return not hidden and not name.endswith("/")
