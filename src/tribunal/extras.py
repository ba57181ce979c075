"""Heavy parts are installed on request."""

import importlib.util
import os
import shlex
import sys

from tribunal import kit
from tribunal.errors import BadInput

_MODULES = {
    "documents": ("markitdown", "pdfminer", "mammoth", "openpyxl"),
    "draft": ("bm25s", "snowballstemmer", "rapidfuzz", "tokenizers", "huggingface_hub"),
    "local": ("xllamacpp", "gguf", "huggingface_hub"),
    "mcp": ("mcp",),
    "web": ("flask",),
}


def require(extra: str, who: str) -> None:
    if not all(importlib.util.find_spec(module) for module in _MODULES[extra]):
        in_a_clone = os.path.exists(os.path.join(kit.ROOT, "pyproject.toml"))
        target = ["-e", f"{kit.ROOT}[{extra}]"] if in_a_clone else [f".[{extra}]"]
        command = shlex.join([sys.executable, "-m", "pip", "install", *target])
        raise BadInput(
            f"{who} needs the {extra} extra. {'Run' if in_a_clone else 'In a clone of Tribunal, run'}: {command}"
        )
