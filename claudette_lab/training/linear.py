"""Fits the linear parts: word models and calibration."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from memnet.slots import sigmoid
from memnet.word_model import BUCKETS, WordModel, ngram_counts, tf_idf


def fit_word_model(tokens: Sequence[Sequence[int]], labels: np.ndarray) -> WordModel:
    """One SVM for each column of `labels`. Negative labels are unknown, and are left out."""
    spread = np.bincount(ngram_counts(tokens)[1], minlength=BUCKETS)
    idf = (np.log((1 + len(tokens)) / (1 + spread)) + 1).astype(np.float16)
    rows, buckets, values = tf_idf(tokens, idf)
    features = csr_array((values, (rows.astype(np.int32), buckets.astype(np.int32))), (len(tokens), BUCKETS))
    weights = np.zeros((labels.shape[1], BUCKETS), np.float16)
    bias = np.full(labels.shape[1], -1.0, np.float32)
    for column, truth in enumerate(labels.T):
        known = np.flatnonzero(truth >= 0)
        targets = truth[known] >= 0.5
        if targets.any() and not targets.all():
            svm = LinearSVC(C=0.3, class_weight="balanced", tol=1e-2, random_state=0)
            svm.fit(features[known], targets)
            weights[column], bias[column] = svm.coef_[0], svm.intercept_[0]
    return WordModel(idf, weights, bias)


def held_out_margins(tokens: Sequence[Sequence[int]], truth: np.ndarray, groups: Sequence[str]) -> np.ndarray:
    """Each example's margin from a word model that saw none of its group."""
    folds = np.unique(groups, return_inverse=True)[1] % 3
    margins = np.zeros(len(tokens))
    for fold in np.unique(folds):
        seen, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        if len(seen):
            model = fit_word_model([tokens[row] for row in seen.tolist()], truth[seen, None])
            margins[unseen] = model.margins([tokens[row] for row in unseen.tolist()])[:, 0]
    return margins


class Calibration(NamedTuple):
    slope: float
    offsets: np.ndarray

    def logits(self, raw: np.ndarray) -> np.ndarray:
        return self.slope * raw + self.offsets


def fit_calibration(logits: np.ndarray, labels: np.ndarray, stiffness: float = 8) -> Calibration:
    """Logistic regression with one slope. A few companies can move a key's own offset only a little."""
    known, truth = labels >= 0, labels.clip(min=0)

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slope, shared, own = parameters[0], parameters[1], parameters[2:]
        now = slope * logits + shared + own
        errors = (sigmoid(now) - truth) * known
        value = ((np.logaddexp(0, now) - truth * now) * known).sum() + stiffness * (own @ own) / 2
        return value, np.r_[(errors * logits).sum(), errors.sum(), errors.sum(0) + stiffness * own]

    slope, shared, *own = minimize(
        loss, np.r_[1, 0, np.zeros(labels.shape[1])], method="L-BFGS-B", jac=True
    ).x
    return Calibration(float(slope), shared + np.array(own))
