"""Where the workflow lies: inside the package when it came from a wheel, or else at the top of the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

HOME = _PACKAGE / "_workflow" if (_PACKAGE / "_workflow").is_dir() else _PACKAGE.parents[1]
SNAKEFILE = HOME / "Snakefile"
