"""Fits the linear parts: word models and calibration."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from memnet.calibration import Calibration, logit
from memnet.word_model import BUCKETS, WordModel, ngram_counts, tf_idf

MAX_DAMPING = 0.7


def fit_word_model(
    tokens: Sequence[Sequence[int]], labels: np.ndarray, idf: np.ndarray | None = None
) -> WordModel:
    """One SVM for each column of `labels`. Negative labels are unknown, and are left out."""
    if idf is None:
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
            svm = LinearSVC(C=0.5, class_weight="balanced", tol=1e-2, random_state=0)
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


def fit_calibration(best_matches: np.ndarray, word_margins: np.ndarray, labels: np.ndarray) -> Calibration:
    """Logistic regression with shared slopes: a few companies cannot support a slope per category."""
    match_logits, known, unfair = logit(best_matches.astype(float)), labels >= 0, labels >= 0.5

    def calibration(values: np.ndarray) -> Calibration:
        damping, common, match_weight, word_weight, *offsets = values.tolist()
        # The small factor shrinks each category's offset towards the common one.
        return Calibration(match_weight, word_weight, [common + 0.3 * offset for offset in offsets], damping)

    def loss(values: np.ndarray) -> float:
        logits = calibration(values).logits(match_logits, word_margins)
        return (np.logaddexp(0, logits) - unfair * logits)[known].sum() + 0.5 * values[2:] @ values[2:]

    free = 3 + labels.shape[1]
    bounds = [(0, MAX_DAMPING), *[(None, None)] * free]
    return calibration(minimize(loss, np.zeros(1 + free), bounds=bounds).x)
