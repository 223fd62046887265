from seqkern.data.corpora import an4


def test_folds_follow_the_speakers_rank():
    table = an4.segments()
    rank = {speaker: i for i, speaker in enumerate(sorted(set(table["group"])))}
    assert (len(table), len(rank), set(table["label"])) == (1227, 84, set("BCDEGPTVZ"))
    assert list(table["fold"]) == [str(rank[speaker] % 5) for speaker in table["group"]]


def test_the_real_recordings(shared_data, tmp_path, monkeypatch):
    an4.fetch(tmp_path)
    monkeypatch.setenv("SEQKERN_DATA", str(tmp_path / "not needed any more"))
    dataset = an4.load(tmp_path)
    assert list(dataset.table) == ["id", "label", "group", "fold", "recording", "start", "end"]
    assert dataset.about.sample_rate == 16_000
    lengths = [len(x) for x in dataset.items]
    assert (len(lengths), lengths[0], min(lengths)) == (1227, 6400, 480)
