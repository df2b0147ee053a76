"""A model file made ready to run. Each part loads when first needed, once per process."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from memnet.cache import Cache, cached
from memnet.encoders import encoder_folder
from memnet.engines import Engine, T, open_engine
from memnet.model_file import ModelFile
from memnet.passage import Span
from memnet.windows import load_tokenizer, windows


class Runtime:
    def __init__(self, model: ModelFile) -> None:
        self.model = model

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return _tokenizer(self.model.settings.encoder)

    @cached_property
    def engine(self) -> Engine:
        return open_engine(self.model, adapted=True)

    @cached_property
    def frozen_engine(self) -> Engine:
        return open_engine(self.model, adapted=False)

    def windows(self, texts: Sequence[str]) -> list[list[list[int]]]:
        """Each text's windows. One with nothing but the encoder's two markers has none."""
        encodings = self.tokenizer.encode_batch_fast(list(texts))
        return [windows(ids) if len(ids := encoding.ids) > 2 else [] for encoding in encodings]

    def offsets(self, text: str) -> list[list[Span]]:
        """Where the tokens of each of a text's windows lie, without the markers."""
        return [window[1:-1] for window in windows(self.tokenizer.encode(text).offsets)]

    def vectors(
        self, texts: Sequence[str], cache: Cache | None = None, frozen: bool = True
    ) -> list[np.ndarray]:
        """For each text, the (windows, width) means of its tokens' vectors."""
        engine, width = self.frozen_engine if frozen else self.engine, self.model.keys["values"].shape[1]

        def encode(unseen: list[str]) -> list[bytes]:
            means = read_windows(engine, lambda tokens: tokens.mean(0), self.windows(unseen))
            return [np.array(own or np.zeros(width), np.float16).tobytes() for own in means]

        scope = f"means {self.model.settings.encoder if frozen else self.model.id} {engine.name}"
        stored = cached(cache, scope, texts, encode)
        return [np.frombuffer(data, np.float16).reshape(-1, width).astype(np.float32) for data in stored]

    def embed(self, texts: Sequence[str], cache: Cache | None = None, frozen: bool = True) -> np.ndarray:
        """One unit vector for each text."""
        means = [vectors.mean(0) for vectors in self.vectors(texts, cache, frozen)]
        return unit(np.array(means, np.float32).reshape(-1, self.model.keys["values"].shape[1]))


def read_windows(
    engine: Engine, read: Callable[[np.ndarray], T], texts: Sequence[list[list[int]]]
) -> list[list[T]]:
    results = iter(engine.map(read, [window for own in texts for window in own]))
    return [[next(results) for _ in own] for own in texts]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)


def load_runtime(path: Path) -> Runtime:
    return _load(path, path.stat().st_mtime_ns if path.exists() else 0)


# Workspaces may each have a model of their own, so only the most recent stay in memory.
@lru_cache(maxsize=4)
def _load(path: Path, _modified: int) -> Runtime:
    return Runtime(ModelFile.load(path))


@lru_cache(maxsize=2)
def _tokenizer(encoder: str) -> Tokenizer:
    return load_tokenizer(encoder_folder(encoder))
