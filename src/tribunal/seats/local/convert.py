"""Turn a safetensors repository into one quantised GGUF file, without torch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors
from numpy.typing import NDArray

from tribunal.errors import BadInput

Json = dict[str, Any]
Quant = gguf.GGMLQuantizationType

# llama.cpp names the rule that splits text before BPE, and a wrong name degrades a model without any error.
# So only the pairs of architecture and vocabulary size that have been tried are converted.
SPLITTERS = {
    ("llama", 49152): "smollm",
    ("smollm3", 128256): "llama-bpe",
    ("granite", 49155): "refact",
    ("granite", 49159): "refact",
    ("granite", 100352): "dbrx",
}


def architecture_of(config: Json) -> str:
    """A Granite 4 with no Mamba layer and no experts is a Granite 3 under other names."""
    dense = set(config.get("layer_types") or ()) == {"attention"} and not config.get("num_local_experts")
    named: str = config.get("model_type", "")
    return "granite" if named == "granitemoehybrid" and dense else named


def splitter(config: Json, name: str) -> str:
    known = SPLITTERS.get((architecture_of(config), config.get("vocab_size", 0)))
    if known is None:
        raise BadInput(
            f"cannot convert {name}: only SmolLM2, SmolLM3 and dense Granite are known. Give a GGUF file instead."
        )
    return known


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    architecture = architecture_of(config)
    # Four bits ruin the smallest models, and they are small enough at eight.
    quant = Quant.Q4_0 if config["hidden_size"] >= 2048 else Quant.Q8_0
    writer = gguf.GGUFWriter(target, architecture)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quant.name}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    _describe_network(writer, config)
    _describe_tokenizer(writer, source, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[architecture.upper()], config["num_hidden_layers"])
    for name, weights in _tensors(source):
        if name.endswith("q_proj.weight"):
            weights = _interleave(weights, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            weights = _interleave(weights, config["num_key_value_heads"])
        stored = Quant.F32 if weights.ndim == 1 else Quant.Q8_0 if "embed_tokens" in name else quant
        renamed = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if renamed is None:
            raise BadInput(f"cannot convert {source}: it has an unknown tensor, {name}.")
        writer.add_tensor(renamed, gguf.quantize(weights, stored), raw_dtype=stored)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe_network(writer: gguf.GGUFWriter, config: Json) -> None:
    fields = {
        "vocab_size": writer.add_vocab_size,
        "max_position_embeddings": writer.add_context_length,
        "num_hidden_layers": writer.add_block_count,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "rope_theta": writer.add_rope_freq_base,
        "attention_multiplier": writer.add_attention_scale,
        "embedding_multiplier": writer.add_embedding_scale,
        "residual_multiplier": writer.add_residual_scale,
        "logits_scaling": writer.add_logit_scale,
    }
    for key, add in fields.items():
        if key in config:
            add(config[key])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _describe_tokenizer(writer: gguf.GGUFWriter, source: Path, config: Json) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    tokens = [f"[PAD{number}]" for number in range(config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for token, number in tokenizer["model"]["vocab"].items():
        tokens[number], kinds[number] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter(config, str(source)))
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    special = gguf.SpecialVocab(source, load_merges=True)
    special.add_special_token["bos"] = False  # Their chat templates open the text themselves.
    special.add_to_gguf(writer, quiet=True)


def _tensors(source: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    for shard in sorted(source.glob("*.safetensors")):
        for name, tensor in safetensors.deserialize(shard.read_bytes()):  # type: ignore[no-untyped-call]
            raw = np.frombuffer(tensor["data"], np.uint8)
            weights = gguf.dequantize(raw, getattr(Quant, tensor["dtype"])).reshape(tensor["shape"])
            if "shared_mlp.input_linear" in name:
                for part, half in zip(("mlp.gate_proj", "mlp.up_proj"), np.split(weights, 2), strict=True):
                    yield name.replace("shared_mlp.input_linear", part), half
            else:
                yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), weights


def _interleave(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Each head is stored as two rotary halves; llama.cpp wants their rows in pairs."""
    rows, columns = weights.shape
    return weights.reshape(heads, 2, rows // heads // 2, columns).transpose(0, 2, 1, 3).reshape(rows, columns)
