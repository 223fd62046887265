"""Results that would look current and are not."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

lazy from snakemake.io import IOFile

from seqkern.records import read_json, write_json


def remove_unplanned(workflow: Any, study: Path) -> list[Path]:
    """Remove a finished study's tables and figures that the workflow once made, and now neither makes nor reads."""
    planned = {Path(path) for job in workflow.dag.jobs for path in (*job.input, *job.output)}
    removed = []
    for path in sorted({*study.glob("*.tsv"), *study.glob("*.np[yz]"), *study.glob("figures/*")} - planned):
        made = workflow.persistence.metadata(IOFile(path.as_posix())) or {}
        if path.is_file() and path.stat().st_mtime <= (made.get("endtime") or 0):  # later, it is the user's edit
            path.unlink()
            removed.append(path)
    return removed


@dataclass(frozen=True)
class ReportStamp:
    """The times of the report that `seqkern run` wrote in a working folder, and of the pages in it."""

    folder: Path

    @property
    def report(self) -> Path:
        return self.folder / "results/report.html"

    def save(self, pages: list[str]) -> None:
        write_json(self._path, self._times(pages))

    def covers(self, pages: list[str]) -> bool:
        return self._path.exists() and read_json(self._path) == self._times(pages)

    def remove_if_outdated(self) -> None:
        if self._path.exists():
            then = read_json(self._path)
            now = self._times(list(then["pages"]))
            if now["report"] == then["report"] and now["pages"] != then["pages"]:
                self.report.unlink()

    @property
    def _path(self) -> Path:
        return self.folder / ".snakemake/seqkern-report.json"

    def _times(self, pages: list[str]) -> dict[str, Any]:
        return {"report": _time(self.report), "pages": {page: _time(self.folder / page) for page in pages}}


def _time(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None
