"""The parts of a zipped office file, unpacked within limits."""

import zipfile
from xml.etree.ElementTree import Element, fromstring

from claudette.reading import limits
from claudette.reading.document import EncryptedError, Paragraph
from claudette.translation import gettext_noop

UNREAD_PART = gettext_noop("The document embeds another file, which was not read.")


class Package:
    def __init__(self, archive: zipfile.ZipFile, outer: "Package | None") -> None:
        self._archive = archive
        self._outermost: Package = outer._outermost if outer else self
        self._unpacked = 0
        self._pictures: dict[str, bytes] = {}
        self.names = {entry.filename: entry for entry in archive.infolist()}
        self.depth: int = outer.depth + 1 if outer else 0

    def data(self, name: str) -> bytes:
        """Nothing, for a part that is missing."""
        if (entry := self.names.get(name)) is None:
            return b""
        if entry.flag_bits & 1:
            raise EncryptedError
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.header_offset < 0:
            raise zipfile.BadZipFile
        # What takes as much room in the file is within the file's own limit.
        self._outermost._unpacked += entry.file_size - entry.compress_size * (name in self._pictures)
        limits.UNPACKED_BYTES.check(self._outermost._unpacked)
        with self._archive.open(entry) as part:
            return part.read(entry.file_size)

    def picture(self, name: str) -> list[Paragraph]:
        if name not in self._pictures:
            self._pictures[name] = b""
            self._pictures[name] = self.data(name)
        return [Paragraph.of_picture(data)] if (data := self._pictures[name]) else []

    def xml(self, name: str) -> Element:
        """Without namespaces, which differ between versions of a format."""
        root = fromstring(self.data(name)) if name in self.names else Element("missing")
        level = [root]
        for _ in range(limits.NESTING.most):
            for element in level:
                element.tag = element.tag.rpartition("}")[2]
                if element.keys():
                    element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
            level = [child for element in level for child in element]
        if level:
            raise limits.NESTING.error()
        return root
