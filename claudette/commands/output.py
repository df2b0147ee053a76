"""Writes a command's result to standard output or a file."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from claudette.commands.failures import CommandFailure, Exit
from claudette.home import whole_file


def write_output(chunks: Iterable[bytes], output: Path | None) -> None:
    try:
        with _opened(output) if output else nullcontext(sys.stdout.buffer) as file:
            for chunk in chunks:
                file.write(chunk)
                file.flush()
    except OSError as error:
        if not output or isinstance(error, BrokenPipeError):
            raise
        raise CommandFailure(f"{output} could not be written: {error.strerror}.", Exit.FILE) from error


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    is_device_or_pipe = path.exists() and not path.is_file()
    with path.open("wb") if is_device_or_pipe else whole_file(path.resolve()) as file:
        if path.is_file():
            path.open("ab").close()  # a file that may not be written may not be replaced
            shutil.copymode(path, file.name)
        yield file
