"""The embedding model of the `semantic` extra. Only `fetch` uses the network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

Vectors = NDArray[np.float32]

NAME = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""The thresholds were measured on these weights."""
_TOKENIZER, _WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
_MAX_TOKENS = 128


def fetch() -> Path:
    """The model's folder in the Hugging Face cache, which all of a user's repositories share."""
    from huggingface_hub import hf_hub_download

    folder = Path(hf_hub_download(NAME, _TOKENIZER, revision=_REVISION)).parent
    hf_hub_download(NAME, _WEIGHTS, revision=_REVISION)
    return folder


class Embedder:
    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        tokenizer.truncation, tokenizer.padding = Truncation(max_length=_MAX_TOKENS), None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = 1  # Texts are short, and a recall should not take over the machine.
        self._session = onnxruntime.InferenceSession(str(folder / _WEIGHTS), options, ["CPUExecutionProvider"])

    def embed(self, text: str) -> Vectors:
        """A unit vector. Texts go one by one: in a batch, a quantised model lets each change the others' vectors."""
        ids = np.array([self._tokenizer.encode(text[: _MAX_TOKENS * 10]).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)


def stacked(packed: Sequence[bytes]) -> Vectors:
    return np.frombuffer(b"".join(packed), dtype=np.float32).reshape(len(packed), -1)
