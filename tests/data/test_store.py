import numpy as np
import pytest
from reference.items import walks

from seqkern.data.store import ItemStore, write_items
from seqkern.errors import InputError


@pytest.mark.parametrize(
    "items",
    [walks(5), [np.arange(n, dtype="f4") for n in (3, 1, 4)], ["abc", "", "é\0😀\0"]],
    ids=["series", "audio", "text"],
)
def test_items_come_back_as_written(items, tmp_path):
    write_items(tmp_path / "items", iter(items))
    store = ItemStore(tmp_path / "items")
    assert store.sizes.tolist() == [len(item) for item in items]
    np.testing.assert_equal(list(store), items)
    np.testing.assert_equal(store.take([2, 0]), [items[2], items[0]])


def test_a_damaged_item_is_never_read(tmp_path):
    write_items(tmp_path / "items", walks(3))
    (tmp_path / "items").write_bytes(bytes(8) + (tmp_path / "items").read_bytes()[8:])
    with pytest.raises(InputError, match="damaged"):
        ItemStore(tmp_path / "items").take([0])
