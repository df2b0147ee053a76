"""The torch modules that engines run or compile."""

from torch import Tensor, nn

from memnet.engines import Graph
from memnet.model_file import ModelFile
from memnet.network import MemoryNetwork, SentenceEncoder, load_encoder
from memnet.weights import merge_adapter, restore_network


class MemoryGraph(nn.Module):
    def __init__(self, network: MemoryNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        recall = self.network(ids, mask)
        return recall.matches, recall.attention


def build_graph(model: ModelFile, graph: Graph, **encoder_options: str) -> nn.Module:
    if graph == "sentence":
        return SentenceEncoder(load_encoder(model.settings.encoder, **encoder_options)).eval()
    return MemoryGraph(merge_adapter(restore_network(model, **encoder_options))).eval()
