"""What we take from Snakemake beyond its documented interface is in one file, and still holds."""

import json
import re
from pathlib import Path

from reference.workflow import SNAKEFILE, snakemake
from snakemake import scheduling

from seqkern.workflow import internals

PROBE = """
import json
from snakemake.logging import logger
from seqkern.workflow import internals
RUN = internals.Workflow(workflow)

onstart:
    RUN.drop_idle_rate_limit()
    found = {name: value for name, value in vars(RUN).items() if isinstance(value, bool) and value}
    found |= {
        "is_local": RUN.is_local(),
        "forces": RUN.forces(),
        "home": str(RUN.home),
        "pages": RUN.outputs_of("probe", "page"),
        "logs": [Path(path).is_file() for path in RUN.log_files()],
        "locks": len(list(internals.LOCKS.glob("*.lock"))),
        "limit": workflow.scheduler.job_rate_limiter,
        "terminal": internals.TERMINAL_HANDLER in [handler.name for handler in logger.handlers],
    }
    Path("found.json").write_text(json.dumps(found))

rule probe:
    output: page=touch("page")
"""


def test_a_workflow_tells_what_we_ask_of_it(tmp_path):
    (tmp_path / "Probe").write_text(PROBE)
    snakemake(tmp_path, "--snakefile", "Probe", "--forceall", "--quiet", "all")
    flags = dict.fromkeys(["is_local", "is_main_process", "is_silent", "has_own_messages", "forces", "terminal"], True)
    rest = {"home": str(tmp_path), "pages": ["page"], "logs": [True], "locks": 1, "limit": None}
    assert json.loads((tmp_path / "found.json").read_text()) == flags | rest
    assert internals.NOTHING_TO_DO in snakemake(tmp_path, "--snakefile", "Probe")
    assert internals.TERMINATING in Path(scheduling.__file__).with_name("job_scheduler.py").read_text()


def test_no_other_file_reaches_into_snakemake():
    home = SNAKEFILE.parent
    files = [SNAKEFILE, *home.glob("workflow/rules/*.smk"), *home.glob("src/**/*.py")]
    private = r"(?:from|import) snakemake(?!\.(?:utils|logging)\b|_interface)|^[^#\n]*(?<![\w.])workflow\.(?!cores)\w"
    found = [path for path in files if re.search(private, path.read_text(), re.M)]
    assert [path.name for path in found] == ["internals.py"]
