"""Write the seats into the user's config, and keep all else that it says."""

import io
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from tribunal import disk


def rendered(settings: dict[str, Any], before: str = "") -> str:
    yaml, written = YAML(pure=True), io.StringIO()
    yaml.width = 200
    document = yaml.load(before)
    if document is None:
        written.write(before.rstrip() + "\n" if before.strip() else "")
        document = CommentedMap()
    spelled = {str(key).lower().replace("-", "_"): key for key in document}
    for key, value in settings.items():
        if key == "seats":
            value = CommentedMap({name: CommentedMap(entry) for name, entry in value.items()})
            for entry in value.values():
                entry.fa.set_flow_style()
        if value is not False or key in spelled:
            document[spelled.get(key, key)] = value
    yaml.dump(document, written)
    return written.getvalue()


def write(path: Path, settings: dict[str, Any]) -> Path | None:
    """Gives where the file that was there has been kept."""
    path = path.resolve()  # It may be a link into the user's dotfiles.
    if not path.exists():
        disk.write(path, rendered(settings))
        return None
    copies = (path.with_name(f"{path.name}.{number}.bak") for number in range(1, 1_000_000))
    kept, mode = next(copy for copy in copies if not copy.exists()), path.stat().st_mode
    disk.write(kept, path.read_bytes())
    disk.write(path, rendered(settings, disk.read_text(path, "config")))
    for each in (kept, path):  # It may hold a key.
        each.chmod(mode)
    return kept
