"""The examples in the docs run, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from seqkern.config import load_config

HOME = Path(__file__).parents[1]
PAGES = [HOME / "README.md", *sorted((HOME / "docs").glob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"), flags=re.S | re.M)
    return [(language, code) for language, code in found if language in languages]


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if blocks(p, language) and p.stem != "tutorial"], ids=lambda p: p.stem
    )


@pages_with("python")
def test_python_examples_run(page, tmp_path, monkeypatch, request):
    code = "\n".join(code for _, code in blocks(page, "python"))
    if "corpora" in code:
        monkeypatch.setenv("SEQKERN_DATA", str(request.getfixturevalue("shared_data")))
    monkeypatch.chdir(tmp_path)
    exec(compile(code, page.name, "exec"), {})


@pages_with("yaml")
def test_configs_are_valid(page):
    configs = [yaml.safe_load(code) for _, code in blocks(page, "yaml")]
    assert all(load_config(config, HOME).run for config in configs if "studies" in config)


def test_the_tutorial_runs_as_written(tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for language, code in blocks(HOME / "docs/tutorial.md", "python", "yaml", "sh"):
        if language == "yaml":
            (tmp_path / "config.yaml").write_text(code)
            continue
        command = [sys.executable if language == "python" else "sh", "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        printed += done.stdout
    assert "new.wav\trising\t" in printed
    assert (tmp_path / "results/report.html").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
