import io
import random
import zipfile
from contextlib import suppress

import msgspec
import pytest

from claudette.reading import ReadError
from tests.reading.files import TERMS, WRITERS, picture_of, reading_of, saved, zipped

SAMPLES = {form: write(TERMS) for form, write in WRITERS.items()} | {"PNG": saved(picture_of("Hi", size=9))}


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 3, 9])):
        start, source = chance.randrange(len(data)), chance.randrange(len(data))
        patch = chance.choice([chance.randbytes(1), data[source : source + 12], b"99999999999", b"-1"])
        data[start : start + chance.choice([0, 1, 20])] = patch
    return bytes(data)


@pytest.mark.parametrize("form", SAMPLES)
def test_a_damaged_file_is_read_or_refused_and_never_crashes_the_reader(form, monkeypatch):
    monkeypatch.setenv("PATH", "")
    chance, data = random.Random(1), SAMPLES[form]
    for _ in range(8 if form == "DOCX" else 40):
        if data.startswith(b"PK") and chance.random() < 0.7:
            archive = zipfile.ZipFile(io.BytesIO(data))
            parts = {name: archive.read(name) for name in archive.namelist()}
            main = "word/document.xml" if form == "DOCX" else "content.xml"
            sample = zipped(parts | {main: damaged(parts[main], chance)})
        else:
            sample = damaged(data, chance)
        with suppress(ReadError):
            reading = reading_of(sample)
            assert reading.segments
            assert msgspec.msgpack.encode(reading)
