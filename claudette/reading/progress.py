"""Lets slow but healthy reading, such as OCR, keep its time limit from running out."""

from collections.abc import Callable
from contextvars import ContextVar

on_progress: ContextVar[Callable[[], None]] = ContextVar("on_progress", default=lambda: None)
