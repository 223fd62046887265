import os
import shutil

import pytest

from seqkern import provenance


def test_a_stamp_follows_its_own_folders_and_the_libraries(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    package = shutil.copytree(provenance.PACKAGE, tmp_path / "seqkern", ignore=shutil.ignore_patterns("__pycache__"))
    before = provenance.code_stamp("compute", "gram")
    monkeypatch.setattr(provenance, "PACKAGE", package)
    (package / "plots/style.py").write_text("")
    tiles = package / "gram/tiles.py"
    tiles.write_text(
        tiles.read_text().replace('"""Return', '"""Now.\n\nReturn').replace("\nimport", "\n# A word\nimport")
    )
    assert provenance.code_stamp("compute", "gram") == before
    with monkeypatch.context() as patch:
        patch.setattr(provenance, "_version", lambda name: "0")
        assert provenance.code_stamp("compute", "gram") != before
    tiles.write_text(tiles.read_text().replace('kind="stable"', 'kind="heapsort"'))
    assert provenance.code_stamp("compute", "gram") != before


def test_files_behind_a_linked_folder_count(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("real", "corpus"):
        (tmp_path / name).mkdir()
    (tmp_path / "corpus/train").symlink_to(tmp_path / "real")
    digests = set()
    for content in (b"one", b"three"):
        (tmp_path / "real/a.wav").write_bytes(content)
        digests.add(provenance.data_state(["corpus"], None, listing=False).digest)
    assert len(digests) == 2


@pytest.mark.parametrize("limit", ["LARGEST_HASHED", "MOST_HASHED"])
def test_large_data_are_not_read_and_any_write_counts(tmp_path, monkeypatch, limit):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(provenance, limit, 4)
    monkeypatch.setattr(provenance, "file_digest", None)
    path = tmp_path / "a.fa"
    path.write_text(">a\nAC\n")
    state, status = provenance.data_state(["a.fa"], None, listing=True), path.stat()
    assert (state, state.size) == (provenance.data_state(["a.fa"], None, listing=True), 6)
    while path.stat().st_ctime_ns == status.st_ctime_ns:  # the file system's clock is coarse
        path.write_text(">a\nGT\n")
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert provenance.data_state(["a.fa"], None, listing=True).digest != state.digest
