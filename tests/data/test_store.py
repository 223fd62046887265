import numpy as np
import pytest
from reference.items import walks

from seqkern.data.store import ItemStore, write_items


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
