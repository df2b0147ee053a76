"""The one training loop, for every system."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor

from claudette.home import whole_file
from claudette_lab.training.dataset import Dataset
from claudette_lab.training.recipe import Recipe
from claudette_lab.training.system import System, Targets
from memnet.network import pad
from memnet.slots import SCOPES
from memnet.tuning import Progress
from rationales import SAFEGUARDS

POLISH_DRAW = 12_000  # clauses
POLISH_REPEATS = {"contrasts": 8, "remedies": 3, "hollow": 3}  # by the name of a written file

Penalty = Callable[[np.ndarray, Tensor], Tensor]  # (rows, category probabilities) -> extra loss


def plan_batches(data: Dataset, margins: np.ndarray, recipe: Recipe) -> list[list[np.ndarray]]:
    """Each epoch draws clauses anew, and spends least on the harmless ones that a word model gets right.

    `margins` are that model's, on companies that it had not seen.
    """
    random = np.random.default_rng(recipe.seed)
    # Written fair clauses, like the experts' level-1 clauses, are the twins of unfair ones.
    twins = np.array([e.corpus == "written" or 1 in e.levels.values() for e in data.examples])
    chances = np.where(data.telling | twins, 1, np.exp(recipe.selectivity * margins.clip(-1, 0)))
    # Safeguards and scope are rare, and each has little to learn from.
    chances *= np.where(data.cues[:, : len(SAFEGUARDS) + len(SCOPES)].max(1, initial=0) > 0, 1.5, 1)
    chances *= [recipe.shares.get(f"{e.corpus}/{e.language}", 1) for e in data.examples]
    # Each clause comes up at even intervals, so a rare one is not left to luck.
    turns = np.diff(
        (random.random(len(chances)) + chances * np.arange(recipe.epochs + 1)[:, None]) // 1, axis=0
    )
    rows = np.arange(len(chances))
    return [_batched(data, np.repeat(rows, counts), recipe, random) for counts in turns.astype(int)]


def plan_polish(data: Dataset, recipe: Recipe) -> list[list[np.ndarray]]:
    """A short last pass: what is hardest or must be right, several times, and a draw of all the rest."""
    files = np.array([example.document if example.corpus == "written" else "" for example in data.examples])
    extra = np.repeat(np.arange(len(files)), [POLISH_REPEATS.get(name, 0) for name in files])
    random = np.random.default_rng(recipe.seed)
    usual = np.concatenate(plan_batches(data, np.full(len(files), -0.6), recipe)[0])
    return [_batched(data, np.r_[extra, random.permutation(usual)[:POLISH_DRAW]], recipe, random)]


def _batched(
    data: Dataset, rows: np.ndarray, recipe: Recipe, random: np.random.Generator
) -> list[np.ndarray]:
    """Sorting within pools wastes little on padding and still mixes the labels."""
    pools = np.array_split(random.permutation(rows), -(-len(rows) // (64 * recipe.batch_size)))
    rows = np.concatenate([sorted(pool, key=lambda row: len(data.tokens[row])) for pool in pools])
    batches = np.split(rows, range(recipe.batch_size, len(rows), recipe.batch_size))
    return [batches[number] for number in random.permutation(len(batches))]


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
    optimizer = torch.optim.AdamW(weights.values(), recipe.learning_rate, betas=(0.9, 0.99), fused=True)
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
            arrays = (data.labels, data.links, data.clearly, data.cues)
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
    with whole_file(path) as file:
        file.write(save(state))


def _resume(path: Path, weights: dict[str, torch.nn.Parameter], optimizer: torch.optim.Optimizer) -> int:
    state = load_file(path, device=str(next(iter(weights.values())).device))
    for key, value in state.items():
        name, _, part = key.partition("/")
        if part:
            optimizer.state[weights[name]][part] = value
        elif name in weights:
            weights[name].data.copy_(value)
    return int(state["epochs"])
