import hashlib
import io
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from seqkern.data import download
from seqkern.data.download import Source, fetch_archive, fetch_file, members_digest
from seqkern.errors import InputError

MEMBERS = {"wav/a.wav": b"first", "wav/deep/b.wav": b"second"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", len(self.server.body) + self.server.withheld)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("SEQKERN_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.withheld, server.body = 0, 200, 0, tar(MEMBERS)
        url = f"http://127.0.0.1:{server.server_port}/set.tar.gz"
        server.archive = Source(url, "sub/set.tar.gz", members_digest(MEMBERS))
        server.file = Source(url, "sub/set.tar.gz", hashlib.sha256(server.body).hexdigest())
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def tar(members, links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name in links:
            link = tarfile.TarInfo(f"top/{name}")
            link.type, link.linkname = tarfile.SYMTYPE, ".."
            archive.addfile(link)
        for name, content in members.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def unpack(server, folder):
    return fetch_archive(server.archive, lambda name: name.startswith("wav/"), folder)


def get(server, folder):
    return fetch_file(server.file, folder)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_archive_is_fetched_once(server, tmp_path):
    assert contents(unpack(server, tmp_path)) == contents(unpack(server, tmp_path)) == MEMBERS
    assert server.requests == 1
    assert len(list(tmp_path.iterdir())) == 1


def test_only_the_members_used_count(server, tmp_path):
    server.body = tar({"README": b"new", **dict(reversed(MEMBERS.items()))}, links=["wav/deep"])
    root = unpack(server, tmp_path)
    assert contents(root) == MEMBERS
    assert not (root / "wav/deep").is_symlink()


@pytest.mark.parametrize(
    "body",
    [
        tar({**MEMBERS, "wav/a.wav": b"other"}),
        tar({"wav/a.wav": b"first"}),
        tar({**MEMBERS, "wav/../../../../escaped": b"!"}),
        tar(MEMBERS)[:80],
        b"<html>Sign in to this network</html>",
    ],
    ids=["changed", "incomplete", "escaping", "cut off", "a page"],
)
@pytest.mark.parametrize("fetch", [unpack, get])
def test_other_content_is_refused_and_not_kept(server, tmp_path, fetch, body):
    server.body = body
    with pytest.raises(InputError, match=r"set\.tar\.gz fails its checksum.*SEQKERN_DATA"):
        fetch(server, tmp_path / "work")
    assert contents(tmp_path) == {}


def test_an_oversized_archive_is_refused(server, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_ARCHIVE_BYTES", 8)
    with pytest.raises(InputError, match="not the pinned version"):
        unpack(server, tmp_path)


@pytest.mark.parametrize(("status", "withheld"), [(404, 0), (200, 100)])
@pytest.mark.parametrize("fetch", [unpack, get])
def test_a_failed_download_says_what_to_do(server, tmp_path, fetch, status, withheld):
    server.status, server.withheld = status, withheld
    with pytest.raises(InputError, match=r"Could not download.*sub/set\.tar\.gz and set SEQKERN_DATA"):
        fetch(server, tmp_path)
    assert contents(tmp_path) == {}


def test_an_interrupted_unpacking_is_done_again(server, tmp_path, monkeypatch):
    def interrupt(path, content):
        path.touch()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "write_bytes", interrupt)
        unpack(server, tmp_path)
    assert list(tmp_path.iterdir()) == []
    assert contents(unpack(server, tmp_path)) == MEMBERS


def test_jobs_may_fetch_at_once(server, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        (root,) = set(pool.map(lambda _: unpack(server, tmp_path), range(4)))
    assert contents(root) == MEMBERS


def test_a_file_is_fetched_again_only_if_damaged(server, tmp_path):
    path = get(server, tmp_path)
    assert (get(server, tmp_path), server.requests) == (path, 1)
    path.write_bytes(b"damaged")
    assert get(server, tmp_path).read_bytes() == server.body


def test_the_offline_folder_opens_no_connection(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SEQKERN_DATA", str(tmp_path / "data"))
    copy = tmp_path / "data/sub/set.tar.gz"
    copy.parent.mkdir(parents=True)
    for message in ("SEQKERN_DATA is set, but .* is missing", "fails its checksum"):
        for fetch in (unpack, get):
            with pytest.raises(InputError, match=message):
                fetch(server, tmp_path / "work")
        copy.write_bytes(b"damaged")
    copy.write_bytes(server.body)
    assert get(server, tmp_path / "work") == copy
    assert contents(unpack(server, tmp_path / "work")) == MEMBERS
    assert list(contents(tmp_path / "data")) == ["sub/set.tar.gz"]
    assert server.requests == 0
