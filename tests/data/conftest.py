import gzip

import numpy as np
import pytest
import soundfile


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write text, bytes or an array in a new working folder, and return the relative path. A .wav takes a rate."""
    monkeypatch.chdir(tmp_path)

    def write(name, content=8000):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, int):
            soundfile.write(path, 0.5 * np.sin(np.arange(content) * 2000 / content), content)
        elif isinstance(content, np.ndarray):
            np.save(path, content)
        else:
            data = content.encode() if isinstance(content, str) else content
            path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return name

    return write
