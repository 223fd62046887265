import pandas as pd

from seqkern.data.results import read_table, write_table

LABELS = ["NA", "007", "=1+1", "+cmd", "-1", "@x", "'=a", " =b", "it's", 'a"b', "a\tb", "", "$x$ <b>"]


def test_text_comes_back_whole_and_is_never_a_formula(tmp_path):
    write_table(tmp_path / "t.tsv", pd.DataFrame({"label": LABELS, "score": -1.5, "method": "=m"}))
    table = read_table(tmp_path / "t.tsv")
    assert table.to_dict("list") == {"method": ["=m"] * 13, "label": LABELS, "score": [-1.5] * 13}
    cells = pd.read_csv(tmp_path / "t.tsv", sep="\t", dtype=str, keep_default_na=False)
    assert [cell for cell in cells["label"] if cell.lstrip().startswith(tuple("=+-@"))] == ["-1"]
