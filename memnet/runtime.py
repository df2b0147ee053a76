"""A model file made ready to run. Each part loads when first needed, once per process."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from memnet.engines import Engine, open_engine
from memnet.engines.compiled import tokenizer_folder
from memnet.model_file import ModelFile
from memnet.passage import Span
from memnet.slots import Slots
from memnet.windows import LONG_IN_ENGLISH, WINDOW, load_tokenizer, stretches, windows


class Runtime:
    def __init__(self, model: ModelFile, engines: Path) -> None:
        self.model = model
        self.slots = Slots.built_in(model.settings.slots)
        self.ordinary_words = frozenset(model.settings.ordinary_words)
        self._engines = engines
        # Other languages need more tokens to say as much.
        self._long = LONG_IN_ENGLISH if "en" in model.settings.languages else WINDOW

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return load_tokenizer(tokenizer_folder(self.model, self._engines))

    @cached_property
    def memory_engine(self) -> Engine:
        return open_engine(self.model, "memory", self._engines)

    @cached_property
    def sentence_engine(self) -> Engine:
        return open_engine(self.model, "sentence", self._engines)

    def windows(self, texts: Sequence[str]) -> tuple[np.ndarray, list[list[int]]]:
        """Every window of every text, and the number of the text that each belongs to."""
        pieces = [(number, text[a:b]) for number, text in enumerate(texts) for a, b in stretches(text)]
        encodings = self.tokenizer.encode_batch_fast([piece for _, piece in pieces])
        cut = [windows(encoding.ids, self._long) for encoding in encodings]
        owners = np.repeat(np.array([number for number, _ in pieces], int), [len(parts) for parts in cut])
        return owners, [window for parts in cut for window in parts]

    def offsets(self, text: str) -> list[list[Span]]:
        """Where each token of each of a text's windows lies."""
        found = []
        for start, end in stretches(text):
            own = self.tokenizer.encode(text[start:end]).offsets
            # The encoder's markers stay at (0, 0).
            found += windows([(a + start, b + start) if b else (0, 0) for a, b in own], self._long)
        return found


def load_runtime(path: Path, engines: Path) -> Runtime:
    return _load(path, path.stat().st_mtime_ns if path.exists() else 0, engines)


# Workspaces may each have a model of their own, so only the most recent stay in memory.
@lru_cache(maxsize=4)
def _load(path: Path, _modified: int, engines: Path) -> Runtime:
    return Runtime(ModelFile.load(path), engines)
