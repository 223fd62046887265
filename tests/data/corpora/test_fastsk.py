import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from seqkern.data.corpora import fastsk
from seqkern.data.corpora.catalogue import CORPORA
from seqkern.errors import InputError


@pytest.mark.parametrize(
    ("name", "counts"), [("ep300", [1000] * 4), ("ctcf", [1000] * 4), ("scop", [1227, 8, 1189, 1150])]
)
def test_the_authors_split(name, counts, shared_data, tmp_path):
    dataset = CORPORA[name].module.load(tmp_path)
    assert dataset.table.groupby(["split", "label"]).size().tolist() == counts
    assert dataset.table["id"].is_unique
    assert not dataset.table["id"].str.contains(str(shared_data), regex=False).any()
    assert "".join(dataset.items).isupper()


def test_both_files_are_downloaded_and_verified(tmp_path, monkeypatch):
    files = {"train": b">1\nacGT\n>0\nTT\n>1\nAC\n>0\nTA\n", "test": b">0\nTTa\n>1\nACG\n"}
    for part, content in files.items():
        (tmp_path / f"set.{part}.fasta").write_bytes(content)
    benchmark = fastsk.Benchmark("Set", "set", *(hashlib.sha256(content).hexdigest() for content in files.values()))
    monkeypatch.delenv("SEQKERN_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        monkeypatch.setattr(fastsk, "ARCHIVE", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        dataset = benchmark.load(tmp_path / "work")
        (tmp_path / "set.test.fasta").write_bytes(b">1\nA\n")
        with pytest.raises(InputError, match=r"set\.test\.fasta fails its checksum"):
            benchmark.load(tmp_path / "other")
        server.shutdown()
    assert dataset.items == ["ACGT", "TT", "AC", "TA", "TTA", "ACG"]
    assert dataset.table["label"].tolist() == list("101001")
    assert dataset.table["split"].tolist() == ["train"] * 4 + ["test"] * 2
