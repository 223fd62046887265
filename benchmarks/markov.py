"""Texts from a Markov model of each language of the constitution: python -m benchmarks.markov COUNT FILE.csv"""

import sys
from pathlib import Path

import numba
import numpy as np

from seqkern.data.corpora import swiss
from seqkern.features.text import stems

ORDER, LENGTH, BATCH = 3, 3000, 1000


class Chain:
    """The next letter is that after a random place of the text that ends in the same ORDER letters."""

    def __init__(self, text: str) -> None:
        self.letters = np.array(list(text))
        contexts = np.array([(text[-ORDER:] + text)[i + 1 : i + 1 + ORDER] for i in range(len(text))])
        _, codes, counts = np.unique(contexts, return_inverse=True, return_counts=True)
        self.following = (np.argsort(codes, kind="stable") + 1) % len(text)
        self.first, self.choices = (np.cumsum(counts) - counts)[codes], counts[codes]

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        places = rng.integers(2**32, size=(LENGTH, count))
        _walk(places, self.following, self.first, self.choices)
        return np.ascontiguousarray(self.letters[places].T).view(f"U{LENGTH}").ravel()


@numba.njit
def _walk(places: np.ndarray, following: np.ndarray, first: np.ndarray, choices: np.ndarray) -> None:
    """Turn each column of 32-bit random numbers into places in the text."""
    places[0] %= len(following)
    for step in range(1, len(places)):
        for i in range(places.shape[1]):
            here = places[step - 1, i]
            places[step, i] = following[first[here] + (places[step, i] * choices[here] >> 32)]


def write(path: Path, count: int) -> None:
    """Write a table of `label` and `text`, in runs of one language."""
    corpus, rng = swiss.load(Path("resources/swiss"), None), np.random.default_rng(0)
    articles = corpus.table.assign(text=list(corpus.items)).groupby("language")["text"]
    chains = [(language, Chain(stems(" ".join(texts), "") + " ")) for language, texts in articles]
    with path.open("w", encoding="utf-8") as file:
        file.write("label,text\n")
        for batch, start in enumerate(range(0, count, BATCH)):
            language, chain = chains[batch % len(chains)]
            file.writelines(f"{language},{text}\n" for text in chain.draw(min(BATCH, count - start), rng))


if __name__ == "__main__":
    write(Path(sys.argv[2]), int(sys.argv[1]))
