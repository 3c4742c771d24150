import numpy as np
import pytest
import torch
from thicket_eval.training.encoder import export, network
from thicket_eval.training.encoder.warm_start import warm_start

transformers = pytest.importorskip("transformers", reason="needs the recipes extra")


def tiny_base():
    torch.manual_seed(0)
    config = transformers.RobertaConfig(
        vocab_size=200, hidden_size=72, num_hidden_layers=6, num_attention_heads=12, intermediate_size=96
    )
    return transformers.RobertaModel(config)


def test_an_exported_tower_is_read_back_to_within_its_rounding(monkeypatch, tmp_path):
    for module in (network, export):
        monkeypatch.setattr(module, "base_model", tiny_base)
    tuned, words = network.WordTower().eval(), np.arange(40)
    text = network.Text(np.arange(42), np.r_[-1, words, -1], words, words, words, words, words, "")
    with torch.no_grad():
        for parameter in tuned.layers.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    export.export(tuned, [text], tmp_path / "encoder.onnx.zst")
    warm_start(resumed := network.WordTower(), tmp_path / "encoder.onnx.zst")
    for read, written in zip(resumed.layers.parameters(), tuned.layers.parameters(), strict=True):
        assert (read - written).norm() < 0.03 * written.norm()
