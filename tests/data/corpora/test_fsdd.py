from seqkern.data.corpora import fsdd


def test_the_official_split(shared_data, tmp_path):
    dataset = fsdd.load(tmp_path)
    table = dataset.table.set_index("id")
    assert table["split"].value_counts().to_dict() == {"train": 2700, "test": 300}
    assert table.loc["7_theo_4"].to_dict() == {"label": "7", "group": "theo", "split": "test"}
    assert table.loc["7_theo_5", "split"] == "train"
    assert (dataset.about.sample_rate, sum(1 for _ in dataset.items)) == (8000, 3000)
