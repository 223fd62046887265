"""The end of a run: one file with every study's page, and a few lines on each. The Snakefile reads this."""

from collections.abc import Sequence
from pathlib import Path

from seqkern.records import write_text
from seqkern.studies.folder import BRIEF, MODEL

REPORT = Path("results/report.html")
FRAME = """<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>seqkern</title></head>
<body>{}</body>
</html>
"""


def body_of(page: Path) -> str:
    return page.read_text(encoding="utf-8").partition("<body>")[2].rpartition("</body>")[0]


def write_report(pages: Sequence[Path]) -> None:
    text = FRAME.format("".join(map(body_of, pages)))
    if not (REPORT.exists() and REPORT.read_bytes() == text.encode()):
        write_text(REPORT, text)


def closing_words(study: Path) -> str:
    places = {"Tables": study, "Figures": study / "figures", "Model": study / MODEL}
    lines = (f"{what}: {path}" for what, path in places.items() if path.exists())
    return "\n".join([(study / BRIEF).read_text(encoding="utf-8"), *lines])
