"""A trained model as one safetensors file: adapter, memory keys, word model and settings."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from memnet.calibration import Calibration
from memnet.encoders import ModelError
from memnet.word_model import WordModel

FORMAT = 1
SHIPPED = {"en": "en", "de": "multi", "it": "multi", "pl": "multi"}  # language -> model


@dataclass
class Settings:
    name: str
    languages: list[str]
    encoder: str
    rank: int
    slots: list[str]
    calibration: Calibration
    threshold: float
    high_recall_threshold: float
    gate: float  # clauses whose first-stage margin is lower skip the encoder
    ordinary_words: list[str]
    format: int = FORMAT


@dataclass
class ModelFile:
    settings: Settings
    network: dict[str, np.ndarray]
    words: WordModel  # a column for each category, and a last one for the first stage
    background: dict[str, np.ndarray]  # what ordinary clauses look like to the frozen encoder

    @classmethod
    def load(cls, path: Path) -> "ModelFile":
        try:
            with safe_open(path, "numpy") as file:
                settings = msgspec.json.decode((file.metadata() or {})["settings"], type=Settings)
                parts: dict[str, dict[str, np.ndarray]] = {"network": {}, "words": {}, "background": {}}
                for key in file.keys():  # noqa: SIM118 (not a mapping)
                    part, _, name = key.partition("/")
                    parts[part][name] = file.get_tensor(key)
        except (OSError, KeyError, SafetensorError, msgspec.DecodeError) as error:
            raise ModelError(f"{path} is not a Claudette model file ({error}).") from error
        if settings.format > FORMAT:
            raise ModelError(f"{path} was made by a newer Claudette. Upgrade to use it.")
        return cls(settings, parts["network"], WordModel(**parts["words"]), parts["background"])

    def to_bytes(self) -> bytes:
        parts = {"network": self.network, "words": vars(self.words), "background": self.background}
        arrays = {
            f"{part}/{name}": np.ascontiguousarray(array)
            for part, members in parts.items()
            for name, array in members.items()
        }
        return save(arrays, {"settings": msgspec.json.encode(self.settings).decode()})

    @cached_property
    def id(self) -> str:
        return f"{self.settings.name}-{hashlib.sha256(self.to_bytes()).hexdigest()[:8]}"

    @cached_property
    def network_id(self) -> str:
        """Names the compiled network, which models that differ only in their linear parts share."""
        digest = hashlib.sha256(self.settings.encoder.encode())
        for name in sorted(self.network):
            digest.update(self.network[name].tobytes())
        return f"{self.settings.name}-{digest.hexdigest()[:16]}"


def shipped_model(language: str = "en") -> Path:
    return Path(str(files("memnet") / "models" / f"{SHIPPED[language]}.safetensors"))
