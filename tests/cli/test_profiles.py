"""The shipped profiles, by name."""

import pytest

from seqkern.cli import run
from seqkern.errors import InputError
from seqkern.home import HOME


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(tmp_path))


def resolved(*arguments):
    return list(run._with_shipped_profiles(list(arguments)))


def test_only_the_name_after_the_option_becomes_a_path():
    shipped = str(HOME / "profiles/local")
    assert resolved("local", "--profile", "local") == ["local", "--profile", shipped]
    assert resolved("--profile=local") == [f"--profile={shipped}"]
    assert run._parse(["--profile", shipped])[1].retries == 1


def test_the_users_profile_of_that_name_wins(tmp_path):
    (tmp_path / "slurm").mkdir()
    (tmp_path / "slurm/config.yaml").write_text("jobs: 3")
    assert resolved("--profile", "slurm") == ["--profile", "slurm"]


def test_a_missing_plugin_names_the_extra(monkeypatch):
    monkeypatch.setitem(run.PLUGINS, "slurm", "a_plugin_that_is_not_installed")
    with pytest.raises(InputError, match="`cluster` extra"):
        run.run(["--profile", "slurm"])
