"""A trained model as one safetensors file: adapter, keys, word model, graph and settings."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from memnet.encoders import ModelError
from memnet.slots import Slots
from memnet.word_model import WordModel
from rationales import LANGUAGES
from rationales.catalogue import category_of

FORMAT = 2
SHIPPED = {language: "en" if language == "en" else "multi" for language in LANGUAGES}

Arrays = dict[str, np.ndarray]


@dataclass
class Settings:
    name: str
    languages: list[str]
    encoder: str
    grounds: dict[str, list[str]]  # the categories that it covers, and their grounds that have a key
    cues: list[str]
    threshold: float
    high_recall_threshold: float
    gate: float  # clauses whose first-stage margin is lower skip the encoder
    worded: list[str] = field(default_factory=list)  # categories to whose logit the word model adds
    base: str | None = None  # the id of the model that this one corrects
    format: int = FORMAT


@dataclass
class ModelFile:
    settings: Settings
    adapter: Arrays
    keys: Arrays  # queries, values and bias, in the order of `slots.names`
    words: WordModel  # a column for each of `worded`, and a last one for the first stage
    background: Arrays  # what ordinary clauses, and each ground's, look like to the frozen encoder
    graph: Arrays  # "onnx": the encoder as torch exported it, without weights
    corrections: Arrays = field(default_factory=dict)  # category -> what retraining adds to taught matches

    @classmethod
    def load(cls, path: Path) -> "ModelFile":
        try:
            with safe_open(path, "numpy") as file:
                settings = msgspec.json.decode((file.metadata() or {})["settings"])
                parts: dict[str, Arrays] = {"adapter": {}, "graph": {}}
                for key in file.keys():  # noqa: SIM118 (not a mapping)
                    part, _, name = key.partition("/")
                    parts.setdefault(part, {})[name] = file.get_tensor(key)
            if settings["format"] > FORMAT:
                raise ModelError(f"{path} was made by a newer Claudette. Upgrade to use it.")
            if settings["format"] == 1:
                _upgrade(settings, parts)
            words = WordModel(**parts.pop("words"))
            model = cls(msgspec.convert(settings, Settings), words=words, **parts)
        except (OSError, KeyError, TypeError, SafetensorError, msgspec.DecodeError) as error:
            raise ModelError(f"{path} is not a Claudette model file ({error}).") from error
        model.id = model._id_of(path.read_bytes())
        return model

    def to_bytes(self) -> bytes:
        parts = {
            name: getattr(self, name) for name in ("adapter", "keys", "background", "graph", "corrections")
        }
        arrays = {
            f"{part}/{name}": np.ascontiguousarray(array)
            for part, members in (parts | {"words": vars(self.words)}).items()
            for name, array in members.items()
        }
        return save(arrays, {"settings": msgspec.json.encode(self.settings).decode()})

    @cached_property
    def id(self) -> str:
        return self._id_of(self.to_bytes())

    @cached_property
    def slots(self) -> Slots:
        return Slots(self.settings.grounds, self.settings.cues)

    def _id_of(self, data: bytes) -> str:
        return f"{self.settings.name}-{hashlib.sha256(data).hexdigest()[:8]}"


def shipped_model(language: str = "en") -> Path:
    return Path(__file__).with_name("models") / f"{SHIPPED[language]}.safetensors"


def _shipped_graph(encoder: str) -> Arrays:
    for path in sorted(shipped_model().parent.glob("*.safetensors")):
        with safe_open(path, "numpy") as file:
            settings = msgspec.json.decode(file.metadata()["settings"])
            if (settings["encoder"], settings["format"]) == (encoder, FORMAT):
                return {"onnx": file.get_tensor("graph/onnx")}
    return {}


def _upgrade(settings: dict[str, Any], parts: dict[str, Arrays]) -> None:
    """Format 1 kept its keys as products, its calibration apart, and its adapter under peft's names."""
    network = {name: array.astype(np.float32) for name, array in parts.pop("network").items()}
    for name, array in network.items():
        layer, _, half = name.removeprefix("encoder.").partition(".lora_")
        if half:
            parts["adapter"] |= {f"{layer}.down": array} if half[0] == "A" else {f"{layer}.up": 2 * array}
    grounds: dict[str, list[str]] = {}
    for ground in settings["slots"]:
        grounds.setdefault(category_of(ground), []).append(ground)

    def keys(matrix: str) -> np.ndarray:
        return np.vstack([network[f"{p}.keys"] @ network[f"{p}.{matrix}"] / 8 for p in ("topics", "grounds")])

    calibration, kinds = settings["calibration"], len(grounds)
    values, bias = keys("value"), np.r_[network["topics.bias"], network["grounds.bias"]]
    values[:kinds] *= calibration["match_weight"]

    bias[:kinds] = calibration["match_weight"] * bias[:kinds] + calibration["offsets"]
    parts["keys"] = {"queries": keys("query"), "values": values, "bias": bias}
    say = np.array([*[calibration["word_weight"]] * kinds, 1], np.float32)
    parts["words"] |= {
        "weights": parts["words"]["weights"] * say[:, None],
        "bias": parts["words"]["bias"] * say,
    }
    parts["graph"] = _shipped_graph(settings["encoder"])
    settings |= {"grounds": grounds, "worded": list(grounds), "cues": [], "format": FORMAT}
