import numpy as np
import pytest
from reference.items import walks

import seqkern as sk
from seqkern.data.store import write_items
from seqkern.gram.merge import merge_shards
from seqkern.gram.shards import write_shard
from seqkern.gram.stored import StoredGram
from seqkern.gram.sweep import Sweep
from seqkern.gram.tiles import Tiling


def test_shards_hold_each_tile_once_and_cost_about_the_same():
    tiling = Tiling(np.random.default_rng(0).integers(3, 80, size=1227))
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


@pytest.mark.parametrize("fault", ["cut", "flipped", "foreign", "missing"])
def test_an_unsound_shard_is_never_merged(fault, tmp_path):
    items, kernels, shards = tmp_path / "items", tmp_path / "kernels.json", [tmp_path / "0", tmp_path / "1"]
    write_items(items, walks(70))
    for shard in (1, 0):
        Sweep([sk.BahlmannDTW(2.0 if fault == "foreign" and shard else 1.0)]).save(kernels)
        write_shard(shards[shard], items, kernels, shard, 2)
    data = bytearray(shards[1].read_bytes())
    data[len(data) // 2] ^= fault == "flipped"
    shards[1].write_bytes(data[:-100] if fault == "cut" else data)
    with pytest.raises(sk.InputError, match="run again"):
        merge_shards(tmp_path / "raw.npy", shards[: 1 if fault == "missing" else 2], items, kernels)
    assert not list(tmp_path.glob("*raw.npy"))
