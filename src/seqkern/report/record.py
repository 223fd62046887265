"""How a study was run: its config, and the software's versions."""

import platform
import re
from collections.abc import Mapping
from importlib import metadata
from typing import Any

import pandas as pd
import yaml

from seqkern.config import TASKS


def config_text(study: Mapping[str, Any]) -> str:
    """Return a config that runs this study again, from the same working folder."""
    unused = {key for task in TASKS.values() for key in task.keys} - set(TASKS[study["task"]].keys)
    entry = {key: value for key, value in study.items() if key not in {"name", *unused} and value not in (None, [], {})}
    config = {"run": [study["name"]], "studies": {study["name"]: entry}}
    return yaml.safe_dump(config, sort_keys=False, allow_unicode=True)


def versions() -> pd.DataFrame:
    """Return the versions of Python, of seqkern, and of what it requires."""
    required = [re.split(r"[^\w.-]", line)[0] for line in metadata.requires("seqkern") or [] if ";" not in line]
    rows = [("python", platform.python_version()), *((name, metadata.version(name)) for name in ["seqkern", *required])]
    return pd.DataFrame(rows, columns=["software", "version"])
