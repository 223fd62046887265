"""The corpora that a config can name."""

import importlib
from dataclasses import dataclass
from types import ModuleType


@dataclass(frozen=True)
class Corpus:
    """A module with `load(folder, **options)`, and with `fetch(folder)` if the corpus is `downloaded`."""

    name: str
    downloaded: bool = False
    licensed: bool = False
    options: tuple[str, ...] = ()

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(f"seqkern.data.corpora.{self.name}")


CORPORA = {
    "demo-speech": Corpus("demo_speech", options=("seed",)),
    "demo-text": Corpus("demo_text", options=("languages",)),
    "an4-eset": Corpus("an4", downloaded=True),
    "fsdd": Corpus("fsdd", downloaded=True),
    "ti46": Corpus("ti46", licensed=True),
    "swiss": Corpus("swiss", downloaded=True, options=("languages",)),
}
