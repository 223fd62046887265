"""The default model's error on recordings with silence added: python -m benchmarks.silence"""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import seqkern as sk
from seqkern.data.corpora import an4, fsdd
from seqkern.data.dataset import About
from seqkern.features.sets import FEATURE_SETS

FSDD_TAKES = 25  # of 50, for time


@dataclass(frozen=True)
class Padding:
    """Seconds before and after a recording, and their noise: a share of full scale, or dB below the largest sample."""

    before: float = 0
    after: float = 0
    level: float = 0
    below: float | None = None
    pink: bool = False
    throughout: bool = False
    click: bool = False

    def __call__(self, waveform: np.ndarray, rate: int, random: np.random.Generator) -> np.ndarray:
        before, after = round(self.before * rate), round(self.after * rate)
        noise = random.normal(size=before + len(waveform) + after)
        if self.pink:
            spectrum = np.fft.rfft(noise)
            noise = np.fft.irfft(spectrum / np.sqrt(np.arange(1, len(spectrum) + 1)), len(noise))
        level = self.level if self.below is None else abs(waveform).max() * 10 ** (-self.below / 20)
        noise *= level / noise.std()
        if not self.throughout:
            noise[before : before + len(waveform)] = 0
        if self.click:
            noise[random.integers(before)] = 0.5
        return noise + np.pad(waveform, (before, after))


PADDINGS = {
    "nothing": Padding(),
    "0.1 s of zeros on each side": Padding(0.1, 0.1),
    "0.5 s of noise at 0.001 on each side": Padding(0.5, 0.5, 1e-3),
    "0.1 s of noise at -30 dB on each side": Padding(0.1, 0.1, below=30),
    "2 s of pink noise at -40 dB on each side": Padding(2, 2, below=40, pink=True),
    "0.5 s of noise at 0.0001 before, with a click": Padding(0.5, 0, 1e-4, click=True),
    "0.1 s of noise at -60 dB before": Padding(0.1, 0, below=60),
    "0.1 s of noise at -40 dB before": Padding(0.1, 0, below=40),
    "noise at -50 dB all through": Padding(below=50, throughout=True),
    "the same, and 0.5 s more on each side": Padding(0.5, 0.5, below=50, throughout=True),
}


def errors(waveforms: list, labels: np.ndarray, tested: np.ndarray, about: About) -> dict[str, list[float]]:
    """Return the errors with padded test items and no trimming, then with the test, training and all items padded."""

    def features(padding: Padding, part: np.ndarray, trim: bool = True) -> list:
        extract, random = FEATURE_SETS["mfcc39"].extract, np.random.default_rng(int(part.sum()))
        padded = (padding(waveforms[i], about.sample_rate or 0, random) for i in np.flatnonzero(part))
        return [extract(waveform, replace(about, trim=trim), "") for waveform in padded]

    def fit(padding: Padding, trim: bool = True) -> sk.KernelSVC:
        return sk.KernelSVC(sk.GlobalAlignment()).fit(features(padding, ~tested, trim), labels[~tested])

    def error(model: sk.KernelSVC, padding: Padding, trim: bool = True) -> float:
        return 100 - 100 * model.score(features(padding, tested, trim), labels[tested])

    clean = Padding()
    untrimmed, trimmed, found = fit(clean, trim=False), fit(clean), {}
    for name, padding in PADDINGS.items():
        padded = fit(padding)
        found[name] = [
            error(untrimmed, padding, trim=False),
            error(trimmed, padding),
            error(padded, clean),
            error(padded, padding),
        ]
    return found


def main() -> None:
    columns = []
    for corpus, column, value in [(fsdd, "split", "test"), (an4, "fold", "0")]:
        with tempfile.TemporaryDirectory() as folder:
            data = corpus.load(Path(folder))
            waveforms = list(data.items)
        changed = sum(len(sk.trim_silence(x, data.about.sample_rate)) < len(x) for x in waveforms)
        print(f"{data.about.name}: {changed} of {len(waveforms)} recordings are trimmed as they come.")
        table = data.table
        if corpus is fsdd:
            table = table[table["id"].str.split("_").str[2].astype(int) < FSDD_TAKES]
        used, tested = [waveforms[i] for i in table.index], (table[column] == value).to_numpy()
        columns.append(errors(used, table["label"].to_numpy(str), tested, data.about))
    print("| added | FSDD, untrimmed | test | training | both | AN4, untrimmed | test | training | both |")
    for name in PADDINGS:
        print("|", " | ".join([name, *(f"{error:.1f}" for column in columns for error in column[name])]), "|")


if __name__ == "__main__":
    main()
