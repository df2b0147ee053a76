"""The one training loop, for every system."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from memnet.network import pad
from memnet.training.dataset import Dataset
from memnet.training.recipe import Recipe
from memnet.training.system import System, Targets

Progress = Callable[[float], None]  # the share done, from 0 to 1
Penalty = Callable[[np.ndarray, Tensor], Tensor]  # (rows, category probabilities) -> extra loss


def plan_batches(data: Dataset, hardness: np.ndarray, recipe: Recipe) -> list[list[np.ndarray]]:
    """Each epoch takes every unfair clause, and fair ones drawn by how much they look unfair.

    Clauses of infinite hardness are always taken.
    """
    random = np.random.default_rng(recipe.seed)
    lengths = np.array([len(tokens) for tokens in data.tokens])
    always = data.unfair | np.isinf(hardness)
    others = np.flatnonzero(~always)
    weights = np.exp(4 * hardness[others].clip(-1.2, 0))
    count = min(len(others), round(recipe.fair_per_unfair * data.unfair.sum()))
    epochs = []
    for _ in range(recipe.epochs):
        drawn = (
            random.choice(others, count, replace=False, p=weights / weights.sum()) if count else others[:0]
        )
        rows = random.permutation(np.concatenate([np.flatnonzero(always), drawn]))
        # Sorting within pools wastes little on padding and still mixes the labels.
        pools = np.array_split(rows, -(-len(rows) // (64 * recipe.batch_size)))
        rows = np.concatenate([pool[np.argsort(lengths[pool], kind="stable")] for pool in pools])
        batches = [
            rows[start : start + recipe.batch_size] for start in range(0, len(rows), recipe.batch_size)
        ]
        epochs.append([batches[number] for number in random.permutation(len(batches))])
    return epochs


def fit(
    system: System,
    data: Dataset,
    epochs: list[list[np.ndarray]],
    recipe: Recipe,
    progress: Progress,
    penalty: Penalty | None = None,
    checkpoint: Path | None = None,
) -> None:
    device = next(system.parameters()).device
    weights = {name: weight for name, weight in system.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), recipe.learning_rate, fused=True)
    steps = sum(map(len, epochs))
    finished = _resume(checkpoint, weights, optimizer) if checkpoint and checkpoint.exists() else 0
    step = sum(map(len, epochs[:finished]))
    system.train()
    for epoch in range(finished, len(epochs)):
        # Seeded by epoch, so a resumed run ends where an unbroken one would.
        torch.manual_seed(1000 * recipe.seed + epoch)
        random = np.random.default_rng([recipe.seed, epoch])
        for rows in epochs[epoch]:
            step += 1
            warm_up, decay = step / (0.06 * steps), (steps + 1 - step) / (0.94 * steps)
            optimizer.param_groups[0]["lr"] = recipe.learning_rate * min(warm_up, decay)
            ids, mask = pad(
                [_drop_words(data.tokens[row], recipe.word_dropout, random) for row in rows], device
            )
            arrays = (data.labels, data.links, data.clearly)
            prediction = system(ids, mask, Targets(*(torch.from_numpy(a[rows]).to(device) for a in arrays)))
            loss = prediction.loss + (penalty(rows, prediction.categories) if penalty else 0)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 2.0)
            optimizer.step()
            optimizer.zero_grad()
            progress(step / steps)
        if checkpoint:
            _save(checkpoint, weights, optimizer, epoch + 1)
    system.eval()


def _drop_words(tokens: list[int], share: float, random: np.random.Generator) -> list[int]:
    kept = random.random(len(tokens)) >= share
    kept[[0, 1, -1]] = True
    return np.array(tokens)[kept].tolist()


def _save(
    path: Path, weights: dict[str, torch.nn.Parameter], optimizer: torch.optim.Optimizer, epochs: int
) -> None:
    state = {"epochs": torch.tensor(epochs)}
    for name, weight in weights.items():
        state[name] = weight.detach()
        state |= {f"{name}/{key}": value for key, value in optimizer.state[weight].items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(state, path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


def _resume(path: Path, weights: dict[str, torch.nn.Parameter], optimizer: torch.optim.Optimizer) -> int:
    state = load_file(path, device=str(next(iter(weights.values())).device))
    for key, value in state.items():
        name, _, part = key.partition("/")
        if part:
            optimizer.state[weights[name]][part] = value
        elif name in weights:
            weights[name].data.copy_(value)
    return int(state["epochs"])
