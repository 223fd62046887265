"""DNA and protein benchmarks of FastSK (Blakely et al. 2020), with the authors' splits. Label 1 is the positive."""

from dataclasses import dataclass, replace
from pathlib import Path

from seqkern.data.dataset import About, Dataset
from seqkern.data.download import Source, fetch_file
from seqkern.data.readers.dispatch import read_data

COMMIT = "d275a232cea129299021051cd6ac94d2296e83c8"
ARCHIVE = f"https://raw.githubusercontent.com/QData/FastSK/{COMMIT}/data"
CREDIT = "From FastSK, by Blakely et al. (2020), under Apache-2.0."


@dataclass(frozen=True)
class Benchmark:
    """The files `stem`.train.fasta and `stem`.test.fasta, with the SHA-256 of each."""

    name: str
    stem: str
    train: str
    test: str

    def fetch(self, folder: Path) -> list[Path]:
        """Return the verified training and test file. Downloads go in the working folder `folder`."""
        digests = {f"{self.stem}.train.fasta": self.train, f"{self.stem}.test.fasta": self.test}
        return [fetch_file(Source(f"{ARCHIVE}/{n}", f"fastsk/{n}", digest), folder) for n, digest in digests.items()]

    def load(self, folder: Path) -> Dataset:
        """Return the sequences in upper case, with the columns id, label and split."""
        train, test = self.fetch(folder)
        return replace(read_data(train, test=test), about=About("biosequence", self.name, credit=CREDIT))


EP300 = Benchmark(
    "EP300",
    "EP300",
    train="8857a47831c6b576575163ad6850f5b40f179b497a70cd2ef11033d8706eb5f1",
    test="8c5702c454d47f5e3b6791861db2d752a86b074b40fa016c1694116a38d601dd",
)
CTCF = Benchmark(
    "CTCF",
    "CTCF",
    train="071a49683e6c7705cc324c9a5e326e7e086cde07b37749635ccbb5fd8562a1c3",
    test="45d202d96c21ade343399c4642e57746df4a9c2f118c06073ee4fa2df3d4ecf0",
)
SCOP = Benchmark(
    "SCOP 1.1",
    "1.1",
    train="3c909a6509494972d3603f7a530cf43d50a61a517809e4447659e54139083a10",
    test="6255077490422362dd7dc4f7019b8ab25ffcab5bc899917229bc794f32361335",
)
