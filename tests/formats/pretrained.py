"""The pretrained networks that tests convert to each format, from Hugging Face."""

import numpy as np
from huggingface_hub import hf_hub_download

# Two sentences of different lengths, so that the mask matters.
TOKENS = np.array([[101, 2023, 2003, 2019, 2742, 6251, 102], [101, 7592, 2088, 102, 0, 0, 0]])
SENTENCES = {"input_ids": TOKENS, "attention_mask": np.int64(TOKENS > 0), "token_type_ids": np.zeros_like(TOKENS)}


def minilm_onnx():
    """Xenova's is the ONNX export of sentence-transformers/all-MiniLM-L6-v2."""
    return hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")


def resnet_weights():
    return hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")
