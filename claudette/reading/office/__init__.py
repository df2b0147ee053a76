"""The files of word processors."""

import io
import zipfile
from collections.abc import Callable
from xml.etree.ElementTree import ParseError

from claudette.reading.document import ZIP_DAMAGE, DamagedError, Extraction, ReadError
from claudette.reading.office import docx, odt
from claudette.reading.office.package import UNREAD_PART, Package
from claudette.translation import gettext_noop

_DEEPEST_EMBEDDING = 3


def read_office_file(
    data: bytes, read_other: Callable[[bytes], Extraction], outer: Package | None = None
) -> Extraction:
    """A DOCX or ODT file. `read_other` reads the files of other formats that one embeds."""

    def read_embedded(part: bytes) -> Extraction:
        if not part.startswith(b"PK"):
            return read_other(part)
        if package.depth == _DEEPEST_EMBEDDING:
            return Extraction([], [UNREAD_PART])
        return read_office_file(part, read_other, package)

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            package = Package(archive, outer)
            if main := next(filter(docx.MAIN_PART.fullmatch, package.names), ""):
                return docx.WordDocument(package, main, read_embedded).read()
            if package.data("mimetype").startswith(odt.MEDIA_TYPE):
                return odt.OpenDocument(package).read()
    except (*ZIP_DAMAGE, ParseError, LookupError):
        is_odt = odt.MEDIA_TYPE in data[:200]
        raise DamagedError(gettext_noop("ODT file") if is_odt else gettext_noop("Word document")) from None
    message = gettext_noop(
        "This is a ZIP archive or an office file other than DOCX and ODT. "
        "Unpack it, or save it as DOCX or PDF."
    )
    raise ReadError("unsupported_format", message)
