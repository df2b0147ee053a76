"""Turns whatever stops a command into one line and an exit code."""

import os
import sys
from enum import IntEnum
from typing import NoReturn

import click

from claudette.translation import translator
from memnet.encoders import EncoderError, ModelError
from rationales import PackError


class Exit(IntEnum):
    DONE = 0
    FINDINGS = 1  # `--fail-on` was met, and nothing else
    WRONG_CALL = 2
    INCOMPLETE = 3
    PART_MISSING = 4
    FILE = 5
    DATABASE = 6
    INTERNAL = 7
    INTERRUPTED = 130
    PIPE_CLOSED = 141


class CommandFailure(click.ClickException):
    def __init__(self, message: str, code: Exit) -> None:
        super().__init__(message)
        self.exit_code = code  # type: ignore[misc]


def fail(error: BaseException, language: str | None = None) -> NoReturn:
    if isinstance(error, BrokenPipeError):
        _discard_output()
        sys.exit(Exit.PIPE_CLOSED)
    code, message = _explain(error)
    if code == Exit.INTERNAL and os.environ.get("CLAUDETTE_TRACEBACK"):
        sys.excepthook(type(error), error, error.__traceback__)
    line = "".join(c if c.isprintable() else " " for c in " ".join(message.split()))
    click.echo(f"Error: {translator(language).stored(line)}", err=True)
    try:
        sys.stdout.flush()
    except OSError:
        _discard_output()
    sys.exit(code)


def _explain(error: BaseException) -> tuple[int, str]:
    match error:
        case click.ClickException():
            return max(error.exit_code, Exit.WRONG_CALL), error.format_message()
        case KeyboardInterrupt() | click.Abort():
            return Exit.INTERRUPTED, "Interrupted."
        case EncoderError():
            return Exit.PART_MISSING, str(error)
        case ModelError() | PackError():
            return Exit.WRONG_CALL, str(error)
        case OSError(strerror=str(cause), filename=name):
            return Exit.FILE, f"{name} could not be used: {cause}." if name else f"{cause}."
    advice = "To see where, run again with CLAUDETTE_TRACEBACK=1."
    return Exit.INTERNAL, f"Claudette failed unexpectedly ({type(error).__name__}: {error}). {advice}"


def _discard_output() -> None:
    """Or Python would try to write it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
