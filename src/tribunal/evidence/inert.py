"""Files that an agent CLI would obey if it found them in its folder."""

import re
from functools import lru_cache

SUFFIX = ".inert"

_LIVE = re.compile(
    r"""(?<![^/])(?:
        \.(?:claude|codex|gemini|qwen|opencode|agents?|cursor|grok|copilot|windsurf|vscode)
      | (?:claude|agents?|gemini|qwen|grok|copilot-instructions)(?:\.(?:local|override))?\.md
      | skill\.md | [^/]*\.instructions\.md
      | \.env(?:\.[^/]*)? | \.envrc | \.mcp\.json | \.claude\.json | opencode\.jsonc?
      | \.(?:cursor|windsurf|cline)rules | \.(?:gemini|qwen|cursor|rg)?ignore
      | (?<=\.github/)(?:hooks|agents|skills|instructions|prompts|copilot|mcp\.json)
    )(?=/|$)""",
    re.I | re.X,
)


def inert_name(path: str) -> str:
    """The name that the file has in a seat's copy."""
    return _LIVE.sub(rf"\g<0>{SUFFIX}", path) if is_live(path) else path


def is_live(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return _is_live_folder(folder) or bool(_LIVE.match(path, len(path) - len(name)))


@lru_cache(maxsize=64)
def _is_live_folder(folder: str) -> bool:
    """Paths come in order, so a folder is searched once for all its files."""
    return bool(_LIVE.search(folder))
