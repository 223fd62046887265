from pathlib import Path

import pytest

from seqkern.config import check_yaml, load_config
from seqkern.errors import InputError

HOME = Path(__file__).parents[1]
MINE = {"task": "classify", "corpus": "fsdd"}
THEIRS = {"method": "svm", "corpus": "c", "source": "s"}


def test_own_studies_stand_beside_the_shipped_ones():
    config = load_config({"seed": 3, "studies": {"mine": MINE, "ti46": {"data": "ldc"}}}, HOME)
    assert config.run == ["mine", "ti46"]
    assert (config.studies["ti46"].data, config.studies["ti46"].corpus) == ("ldc", "ti46")
    assert config.studies["mine"].seed == config.studies["an4-eset"].seed == 3


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"runs": []}, "Unknown key 'runs' in the config. Did you mean 'run'"),
        (
            {"studies": {"a": MINE | {"Method": ["hmm"]}}},
            "Unknown key 'Method' in studies.a. Did you mean 'methods'",
        ),
        ({"studies": {"a": MINE | {"folds": 1}}}, "studies.a.folds"),
        ({"studies": {"a": {"corpus": "fsdd"}}}, "no 'task'"),
        ({"studies": {"a": {"task": "classify"}}}, "no 'data'"),
        ({"studies": {"../a": MINE}}, "can't name a folder"),
        ({"studies": {"reference": MINE}}, "can't name a folder"),
        ({"studies": {"a<b>": MINE}}, "path variable"),
        ({"studies": {"fsdd": {"data": "mine"}}}, "another study name"),
        ({"studies": {"a": {"task": "classify", "data": "x", "language": False}}}, "in quotes"),
        ({"run": ["an4"]}, "no study 'an4'"),
        ({"studies": {"fsdd": {"published": [THEIRS]}}}, "published.0 has no figure"),
        ({"studies": {"fsdd": {"published": [THEIRS | {"auc": 97}]}}}, "maximum of 1"),
        ({"studies": {"swiss": {"published": [THEIRS | {"auc": 0.9}]}}}, "doesn't measure"),
    ],
)
def test_a_fault_is_named(given, message):
    with pytest.raises(InputError, match=message):
        load_config(given, HOME)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no settings"), ("run: [a\nseed: 1", "line 2"), ("studies:\n  a: {}\n  a: {}", "line 3: 'a' is given twice")],
)
def test_faulty_yaml_is_named(text, message, tmp_path):
    check_yaml(HOME / "config.yaml")
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        check_yaml(tmp_path / "config.yaml")
