"""The two changes that a restore and a move make to bole.toml."""

import json
import re
from pathlib import Path

from shared.private_files import write_privately


def without(text: str, *names: str) -> str:
    """These settings as comments, so that the operator still sees what they were."""
    return re.sub(rf"(?im)^[ \t]*[\"']?({'|'.join(names)})[\"']?[ \t]*=", r"# \g<0>", text)


def set_value(file: Path, name: str, value: str) -> None:
    text = file.read_text("utf-8-sig") if file.exists() else ""
    write_privately(file, f"{name} = {json.dumps(value, ensure_ascii=False)}\n{without(text, name)}".encode())
