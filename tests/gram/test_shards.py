from pathlib import Path

import numpy as np
import pytest
from reference.items import walks

import seqkern as sk
from seqkern.data.store import ItemStore, write_items
from seqkern.gram.merge import merge_shards
from seqkern.gram.shards import write_shard
from seqkern.gram.stored import StoredGram
from seqkern.gram.sweep import Sweep
from seqkern.gram.tiles import Tiling


def test_shards_hold_each_tile_once_and_cost_about_the_same():
    tiling = Tiling(np.random.default_rng(0).integers(3, 80, size=1227), 10)
    costs = tiling.costs(lambda x, y: float(x.sum() * y.sum()))
    parts = tiling.divide(costs, 7)
    assert sorted(tile for part in parts for tile in part) == tiling.tiles
    loads = [sum(costs[tiling.tiles.index(tile)] for tile in part) for part in parts]
    assert max(loads) < 1.05 * min(loads)


@pytest.mark.parametrize(
    ("name", "settings", "layers"),
    [
        ("gak", [{"width": w, "conditioning": c} for w in (0.5, 1) for c in ("unit", "tempered")], 2),
        ("gak", [{"width": 0.5}, {"band": 30}, {"width": 2}, {"sigma": 2.0}, {"local": "gaussian"}], 5),
        ("dtw-bahlmann", [{"width": 0.5}, {"width": 1}, {"sigma": 1.0}, {"sigma": 2.0}], 2),
        ("dtw-shimodaira", [{"width": 0.5}, {"width": 1}], 2),
    ],
)
def test_a_stored_sweep_gives_each_kernel_its_own_matrix(name, settings, layers, tmp_path):
    X = walks(40)
    sweep = Sweep.from_settings(name, settings).fit(X[:30])
    sweep.save(tmp_path / "kernels.json")
    write_items(tmp_path / "items", X)
    write_shard(tmp_path / "shard", tmp_path / "items", tmp_path / "kernels.json", 0, 1)
    merge_shards(tmp_path / "raw.npy", [tmp_path / "shard"], tmp_path / "items", tmp_path / "kernels.json")
    assert np.load(tmp_path / "raw.npy").shape == (layers, 40, 40)
    stored = StoredGram(tmp_path / "raw.npy", tmp_path / "kernels.json")
    for index, kernel in enumerate(sweep.kernels):
        np.testing.assert_allclose(stored.gram(index, np.arange(30)), kernel(X[:30]), rtol=1e-9)
        np.testing.assert_allclose(
            stored.cross(index, np.arange(30, 40), np.arange(30)), kernel(X[30:], X[:30]), rtol=1e-9
        )


@pytest.mark.parametrize("fault", ["cut", "flipped", "empty", "missing", "swapped", "items", "kernels", "code"])
def test_an_unsound_shard_is_computed_again_and_a_sound_one_is_not(fault, tmp_path):
    items, kernels, shards = tmp_path / "items", tmp_path / "kernels.json", [tmp_path / "0", tmp_path / "1"]
    for shard in (1, 0):
        foreign = fault if shard else None
        write_items(items, walks(70, seed=int(foreign == "items")))
        Sweep([sk.ShimodairaDTW(2.0 if foreign == "kernels" else 1.0)]).save(kernels)
        write_shard(shards[shard], items, kernels, 0 if foreign == "swapped" else shard, 2, "old" * (foreign == "code"))
    data = bytearray(shards[1].read_bytes())
    data[len(data) // 2] ^= fault == "flipped"
    shards[1].write_bytes(data[: {"cut": -100, "empty": 0}.get(fault)])
    if fault == "missing":
        shards[1].unlink()
    sound = shards[0].stat().st_ino
    write_shard(shards[0], items, kernels, 0, 2)
    merge_shards(tmp_path / "raw.npy", shards, items, kernels)
    np.testing.assert_array_equal(StoredGram(tmp_path / "raw.npy", kernels).gram(), sk.ShimodairaDTW(1.0)(walks(70)))
    assert shards[0].stat().st_ino == sound
    assert shards[1].read_bytes() != data or fault in ("cut", "empty", "missing")


def test_a_shard_reads_only_its_own_items(tmp_path, monkeypatch):
    write_items(tmp_path / "items", walks(300))
    Sweep([sk.BahlmannDTW(1.0)]).save(tmp_path / "kernels.json")
    taken, take = [], ItemStore.take
    monkeypatch.setattr(ItemStore, "take", lambda store, rows: taken.extend(rows) or take(store, rows))
    write_shard(tmp_path / "shard", tmp_path / "items", tmp_path / "kernels.json", 0, 55)
    assert 0 < len(taken) <= 64


def test_a_store_of_format_1_still_opens():
    """Never write these files again: they stand for what users have stored."""
    folder = Path(__file__).parent / "v1"
    stored = StoredGram(folder / "raw.npy", folder / "kernels.json")
    for index, width in enumerate((0.5, 1)):
        np.testing.assert_allclose(
            stored.gram(index), sk.GlobalAlignment(width=width).fit(walks(8))(walks(8)), rtol=1e-9
        )


@pytest.mark.parametrize(("right", "wrong"), [(b"<f8", b">f8"), (b"<f8", b"<f4"), (b"8, 8)", b"8, 0)"), (b"{'", b"{&")])
def test_a_matrix_with_a_damaged_header_is_refused(right, wrong, tmp_path):
    folder = Path(__file__).parent / "v1"
    (tmp_path / "raw.npy").write_bytes((folder / "raw.npy").read_bytes().replace(right, wrong, 1))
    with pytest.raises(sk.InputError, match="damaged"):
        StoredGram(tmp_path / "raw.npy", folder / "kernels.json")
