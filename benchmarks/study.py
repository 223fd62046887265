"""A study of 36 series through each door: python -m benchmarks.study [OTHER_CHECKOUT]"""

import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, StratifiedKFold

import seqkern as sk
from seqkern.home import HOME
from tests.reference.items import warped_waves

X, Y = warped_waves(36, noise=1.2)
WIDTHS, CS, REPEATS = [0.125, 0.25, 0.5, 1, 2, 4], [1, 3, 10, 100], 3


def through_the_command(checkout: Path) -> tuple[int, float, float]:
    """Return the jobs, and the CPU and wall seconds, of a first run in a new folder."""
    with tempfile.TemporaryDirectory() as folder:
        rows = [(f"s{i}", Y[i], step, *frame) for i, x in enumerate(X) for step, frame in enumerate(x)]
        pd.DataFrame(rows, columns=["id", "label", "time", "a", "b"]).to_csv(f"{folder}/series.csv", index=False)
        Path(folder, "config.yaml").write_text("studies: {waves: {task: classify, data: series.csv}}")
        options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(checkout / "src")}, "text": True}
        before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        said = subprocess.run([sys.executable, "-m", "seqkern", "run"], check=True, capture_output=True, **options)
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        return len(re.findall("Finished jobid", said.stderr)), cpu, time.perf_counter() - start


def by_hand() -> None:
    """The study's nested selection and its saved model, without its metrics, probabilities and tables."""
    folds, scores = StratifiedKFold(5, shuffle=True, random_state=0), []
    for train, test in folds.split(X, Y):
        seen, unseen, found = [X[i] for i in train], [X[i] for i in test], []
        for width in WIDTHS:
            kernel = sk.GlobalAlignment(width=width).fit(seen)
            search = GridSearchCV(sk.KernelSVC("precomputed"), {"C": CS}, cv=folds).fit(kernel(seen), Y[train])
            search.predict(kernel(unseen, seen))
            found.append(search.cv_results_["mean_test_score"])
        scores.append(found)
    width, C = np.unravel_index(np.mean(scores, axis=0).argmax(), (len(WIDTHS), len(CS)))
    sk.KernelSVC(sk.GlobalAlignment(width=WIDTHS[width]), CS[C]).fit(X, Y)


def seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    checkouts = [HOME, *(Path(path).resolve() for path in sys.argv[1:])]
    runs = [[through_the_command(checkout) for checkout in checkouts] for _ in range(REPEATS)]
    for checkout, (jobs, cpu, wall) in zip(checkouts, np.min(runs, axis=0), strict=True):
        print(f"seqkern run in {checkout}: {jobs:.0f} jobs, {cpu:.1f} CPU seconds, {wall:.1f} s")
    doors = {"by hand": by_hand, "sk.study": lambda: sk.study(X, Y), "sk.Classifier": lambda: sk.Classifier().fit(X, Y)}
    times = [[seconds(work) for work in doors.values()] for _ in range(REPEATS)]
    for name, least in zip(doors, np.min(times, axis=0), strict=True):
        print(f"{name}: {least:.2f} s")
