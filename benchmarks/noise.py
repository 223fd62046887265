"""What a kernel of pure noise costs in a sum, on the folds of the AN4 E-set: python -m benchmarks.noise"""

import numpy as np
from sklearn.model_selection import PredefinedSplit, cross_validate

import seqkern as sk
from benchmarks.inputs import an4_mfccs
from seqkern.data.corpora import an4

table, letters = an4.segments(), an4_mfccs(deltas=True)
items = list(zip(letters, np.random.default_rng(0).normal(size=(len(letters), 10)), strict=True))
folds = PredefinedSplit(table["fold"].astype(int))
for name, kernel in {
    "alone": sk.Sum([sk.GlobalAlignment()], "equal", views=[0]),
    "with noise, by alignment": sk.Sum([sk.GlobalAlignment(), sk.Gaussian(width=0.5)], "alignment", views=[0, 1]),
    "with noise, equal": sk.Sum([sk.GlobalAlignment(), sk.Gaussian(width=0.5)], "equal", views=[0, 1]),
}.items():
    found = cross_validate(sk.KernelSVC(kernel), items, table["label"].to_numpy(str), cv=folds, return_estimator=True)
    error = 100 - 100 * np.average(found["test_score"], weights=np.bincount(folds.test_fold))
    weights = np.round([model.kernel_.weights_[-1] for model in found["estimator"]], 4)
    print(f"{name}: {error:.2f}% error, with the last kernel's weights {weights}")
