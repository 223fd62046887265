import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from seqkern.data.readers.cells import QuoteError, split_rows


@settings(max_examples=500)
@given(st.text('a,;"\n', max_size=14), st.sampled_from(",;"))
def test_any_text_is_split_or_refused_as_by_the_csv_module(text, separator):
    reader = csv.reader(io.StringIO(text + "\n"), delimiter=separator, strict=True)
    expected, found, line = [], [], 0
    try:
        for cells in reader:
            expected.append((line, [cell.strip() for cell in cells] or [""]))
            line = reader.line_num
    except csv.Error as error:
        expected.append((line, "end of data" in str(error)))
    try:
        for row in split_rows(text + "\n", separator):
            found.append(row)
    except QuoteError as error:
        found.append((error.line, error.unclosed))
    assert found == expected
