"""The cross-encoder at its fastest on a CPU: exported to ONNX and quantized to int8."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

_INPUTS = ("input_ids", "attention_mask", "token_type_ids")
_BATCH = 4  # Sorted by length, so small batches waste least on padding.


def export_int8(name: str, folder: Path) -> None:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from ...training.onnx_export import export_onnx

    class Logits(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = AutoModelForSequenceClassification.from_pretrained(name, attn_implementation="eager")

        def forward(self, ids: torch.Tensor, mask: torch.Tensor, types: torch.Tensor) -> torch.Tensor:
            additive = (1.0 - mask[:, None, None, :].float()) * -10_000.0
            return self.model(input_ids=ids, attention_mask=additive, token_type_ids=types).logits

    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    example = tokenizer(["a", "b c"], ["d", "e"], padding=True, return_tensors="pt")
    inputs, axes = {key: example[key] for key in _INPUTS}, {key: {0: "pairs", 1: "pieces"} for key in _INPUTS}
    with warnings.catch_warnings(action="ignore"):
        export_onnx(Logits(), inputs, axes, folder / "model.onnx", ["MatMul", "Gather"])


class Int8CrossEncoder:
    def __init__(self, folder: Path, threads: int) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(512)
        self._tokenizer.enable_padding()

    def score(self, question: str, passages: Sequence[str]) -> list[float]:
        order, scores = np.argsort([len(passage) for passage in passages]), np.zeros(len(passages))
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            pairs = self._tokenizer.encode_batch([(question, passages[i]) for i in batch])
            columns = zip(*((pair.ids, pair.attention_mask, pair.type_ids) for pair in pairs), strict=True)
            inputs = {key: np.array(column) for key, column in zip(_INPUTS, columns, strict=True)}
            scores[batch] = self._session.run(None, inputs)[0][:, 0]
        return scores.tolist()
