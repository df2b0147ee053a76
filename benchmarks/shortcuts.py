"""What int8 and the first stage cost in macro-F1, on ToS-100's dev and test companies."""

import os

import numpy as np

from claudette.home import corpora_folder, engines_folder
from claudette_lab.corpora import in_split, load_tos100
from memnet.detector import Detector
from claudette_lab.evaluation import metrics
from memnet.memory import Memory
from memnet.model_file import ModelFile, shipped_model
from memnet.passage import Passage
from memnet.runtime import Runtime
from claudette_lab.training.dataset import masked
from rationales import CATEGORIES

examples = in_split(load_tos100(corpora_folder()), "dev", "test")
truth = np.array([[category in example.labels for category in CATEGORIES] for example in examples])
for name, engine, gated in (("fp32, every clause", "torch", False), ("int8, first stage", "onnx", True)):
    os.environ["CLAUDETTE_ENGINE"] = engine
    runtime = Runtime(ModelFile.load(shipped_model()), engines_folder())
    passages = [Passage(example.text) for example in masked(examples, runtime.ordinary_words)]
    found = Detector(runtime, Memory(), gated=gated).detect(passages)
    flags = np.array([[any(d.flagged and d.category == c for d in own) for c in CATEGORIES] for own in found])
    print(f"| {name} | macro-F1 {metrics.f1(truth, flags).mean():.4f} |")
