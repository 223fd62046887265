import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from seqkern.data.dataset import About
from seqkern.data.readers.dispatch import read_new
from seqkern.errors import InputError

AUDIO, SERIES = About("audio", "model", sample_rate=8000), About("series", "model")


def shapes(paths, about=SERIES, **options):
    return {name: item.shape for name, item in read_new(paths, about, **options)}


def test_recordings_are_resampled_and_labels_ignored(write):
    paths = [write("a.wav", 16000), "d", write("list.csv", "path,label,split,end\na.wav,,val,0.5\n")]
    write("d/x/y/b.flac", 44100)
    assert shapes(paths, AUDIO) == {"a.wav": (8000,), "d/x/y/b.flac": (8000,), "list.csv:a.wav@0-0.5": (4000,)}


def test_texts_and_sequences(write):
    paths = [write("a.txt", "acgt\n"), write("b.fa", ">s\ngg\n")]
    assert list(read_new(paths, About("biosequence", "model"))) == [("a.txt", "ACGT"), ("b.fa:s", "GG")]
    assert list(read_new(paths[:1], About("text", "model"))) == [("a.txt", "acgt")]


def test_the_wrong_kind_is_named(write):
    with pytest.raises(InputError, match="is audio, where series is expected"):
        shapes([write("a.wav")])


def test_lone_series(write):
    paths = [write("a.npy", np.ones(5)), write("b.npy", np.ones((5, 1))), write("c.csv", "x\n1\n2\n")]
    paths += [write("d.txt", "1.5\n2\n3\n"), write("e.csv", "1.5,2,3\n")]
    assert list(shapes(paths).values()) == [(5, 1), (5, 1), (2, 1), (3, 1), (3, 1)]


def test_the_model_s_dimensions_settle_what_a_file_holds(write):
    path = write("a.npy", np.ones((3, 2)))
    assert shapes([path], dimensions=[""]) == {f"a.npy:{count}": (2, 1) for count in (1, 2, 3)}
    assert shapes([path], dimensions=["", ""]) == {"a.npy": (3, 2)}
    assert shapes([write("b.npy", np.ones((1, 2, 9)))], dimensions=["", ""]) == {"b.npy:1": (9, 2)}
    [(_, item)] = read_new([write("c.csv", "age,Y,x\n7,2,1\n")], SERIES, dimensions=["x", "y"])
    assert item.tolist() == [[1, 2]]


@pytest.mark.parametrize(("name", "header", "row"), [("a.tsv", "", "1\t"), ("a.ts", "@classLabel false\n@data\n", "")])
def test_memory_does_not_grow_with_the_file(write, name, header, row):
    def peak(count):
        path = write(name, header + (row + ("\t" if row else ",").join(["0.5"] * 24) + "\n") * count)
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_new([path], SERIES)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(500) + 100_000 > peak(5000)


def test_one_recording_needs_neither_pandas_nor_scipy(write):
    code = (
        "import sys; from seqkern.data.readers.dispatch import About, read_new; "
        f"list(read_new([{write('a.wav')!r}], About('audio', '', sample_rate=8000))); "
        "print({'pandas', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
