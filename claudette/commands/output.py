"""Writes a command's result to standard output or a file."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from claudette.commands.failures import CommandFailure, Exit


def write_output(chunks: Iterable[bytes], output: Path | None) -> None:
    """A file is replaced only once the new one is whole."""
    if output is None:
        _copy(chunks, sys.stdout.buffer)
        return
    try:
        if output.exists() and not output.is_file():  # a device or a pipe
            with output.open("wb") as file:
                _copy(chunks, file)
        else:
            _replace(chunks, output.resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CommandFailure(f"{output} could not be written: {error.strerror}.", Exit.FILE) from error


def _replace(chunks: Iterable[bytes], path: Path) -> None:
    draft = path.with_name(f".{uuid4().hex}.unfinished")
    try:
        with draft.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # a file that may not be written may not be replaced
                shutil.copymode(path, draft)
            _copy(chunks, file)
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy(chunks: Iterable[bytes], file: BinaryIO) -> None:
    for chunk in chunks:
        file.write(chunk)
        file.flush()
