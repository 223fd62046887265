"""The learners that a study's methods are made of."""

import pkgutil
from dataclasses import dataclass, field
from typing import Any

from seqkern.data.dataset import Kind


@dataclass(frozen=True)
class Learner:
    """An estimator, imported on first use. One with `kinds` reads items of those kinds, the others a Gram matrix."""

    estimator: str
    grid: dict[str, list[Any]] = field(default_factory=dict)
    kinds: tuple[Kind, ...] = ()

    def build(self, setting: dict[str, Any]) -> Any:
        estimator = pkgutil.resolve_name(f"seqkern.methods.{self.estimator}")
        return estimator(**setting) if self.kinds else estimator("precomputed", **setting)


LEARNERS = {
    "svm": Learner("svm:KernelSVC", {"C": [1, 3, 10, 100]}),
    "fda": Learner("fda:KernelFDA"),
    "hmm": Learner("hmm:HMMClassifier", kinds=("audio", "series")),
}
