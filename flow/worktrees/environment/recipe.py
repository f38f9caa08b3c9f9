"""How a checkout is installed or built, and the files that say so."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flow.worktrees.environment.interpreter import read


@dataclass(frozen=True)
class Recipe:
    command: str
    root: Path  # where it runs, relative to the checkout
    makes: tuple[str, ...] = ()  # folders, relative to the checkout
    variables: Mapping[str, str] = field(default_factory=dict)
    also_reads: str = ""  # a pattern for the paths, besides manifests, that it is made from


def load(path: Path) -> dict[str, Any]:
    """A JSON or TOML file; empty if it is missing or broken, which its own tool will report."""
    try:
        found = (json.loads if path.suffix == ".json" else tomllib.loads)(read(path))
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def table(data: Mapping[str, Any], key: str) -> dict[str, Any]:
    return found if isinstance(found := data.get(key), dict) else {}
