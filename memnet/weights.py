"""Moves weights between a torch network and a model file."""

from typing import Any

import numpy as np
import torch
from peft.tuners.lora import LoraLayer

from memnet.model_file import ModelFile
from memnet.network import MemoryNetwork, add_adapter, load_encoder
from memnet.slots import Slots


def trained_weights(network: MemoryNetwork) -> dict[str, np.ndarray]:
    """Everything but the base encoder, in half precision."""
    return {
        name: tensor.half().cpu().numpy()
        for name, tensor in network.state_dict().items()
        if "lora_" in name or not name.startswith("encoder.")
    }


def restore_network(model: ModelFile, **encoder_options: Any) -> MemoryNetwork:
    weights = {name: torch.from_numpy(array.astype(np.float32)) for name, array in model.network.items()}
    encoder = add_adapter(load_encoder(model.settings.encoder, **encoder_options), model.settings.rank)
    slot_category = torch.from_numpy(Slots.built_in(model.settings.slots).category)
    network = MemoryNetwork(encoder, weights["grounds.keys"], slot_category)
    # `update` then a strict load, so that a weight with no place in the network is an error.
    network.load_state_dict(network.state_dict() | weights)
    return network.eval()


def merge_adapter(network: MemoryNetwork) -> MemoryNetwork:
    """Folds the adapter into the encoder, after which it costs nothing to run."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            network.set_submodule(name, layer.get_base_layer())
    return network.requires_grad_(False)
