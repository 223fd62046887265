import numpy as np
import pandas as pd
import pytest
from reference.items import warped_waves
from sklearn.model_selection import cross_val_predict

import seqkern as sk
from seqkern.studies.supervised.selection import select, sweep
from seqkern.studies.plan import Method
from seqkern.studies.splits import outer_splits


def test_sweep_equals_plain_cross_validation():
    X, y = warped_waves(45, noise=1.2)
    grams = [sk.BahlmannDTW(width=width).fit(X)(X) for width in (0.1, 1)]
    folds = outer_splits(pd.DataFrame({"label": y}), 3, seed=0)
    method = Method("svm-k", "svm", [{"C": C} for C in (1000, 0.1, 10, 100, 1000)], "k", [{"width": 0.1}, {"width": 1}])

    def source(kernel, fold):
        return grams[kernel][np.ix_(fold.train, fold.train)], grams[kernel][np.ix_(fold.test, fold.train)]

    source.method, source.labels = method, y
    swept = sweep(source, folds)
    for row in swept.itertuples():
        cv = [(fold.train, fold.test) for fold in folds]
        predicted = cross_val_predict(sk.KernelSVC("precomputed", row.C), grams[row.kernel_setting], y, cv=cv)
        assert row.inner_error_pct == pytest.approx(100 * np.mean(predicted != y))
    assert swept["inner_error_pct"].nunique() > 1


def test_select_keeps_the_best_of_each_width_and_breaks_ties_by_the_neighbours():
    errors = [9, 2, 2, 3, 5, 4]
    swept = pd.DataFrame({"kernel_setting": [0, 0, 1, 1, 2, 2], "width": [1, 1, 2, 2, 4, 4], "inner_error_pct": errors})
    assert select(swept)["chosen"].to_dict() == {1: False, 2: True, 5: False}
