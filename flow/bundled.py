"""Files that live at the top of the repository and ship inside the wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent
SCHEMAS = ROOT / "schemas"
