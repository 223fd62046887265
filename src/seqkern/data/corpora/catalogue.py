"""The corpora that a config can name."""

import pkgutil
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Corpus:
    """A module, or an object in one, with `load(folder, **options)`, and `fetch(folder)` if it is `downloaded`."""

    name: str
    downloaded: bool = False
    licensed: bool = False
    options: tuple[str, ...] = ()

    @property
    def module(self) -> Any:
        return pkgutil.resolve_name(f"seqkern.data.corpora.{self.name}")


CORPORA = {
    "demo-speech": Corpus("demo_speech", options=("seed",)),
    "demo-text": Corpus("demo_text", options=("languages",)),
    "an4-eset": Corpus("an4", downloaded=True),
    "fsdd": Corpus("fsdd", downloaded=True),
    "ti46": Corpus("ti46", licensed=True),
    "swiss": Corpus("swiss", downloaded=True, options=("languages",)),
    "ep300": Corpus("fastsk:EP300", downloaded=True),
    "ctcf": Corpus("fastsk:CTCF", downloaded=True),
    "scop": Corpus("fastsk:SCOP", downloaded=True),
}
