"""Start-up time, memory and manners of the command line: python -m benchmarks.command_line"""

import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import seqkern as sk
from benchmarks.processes import measure
from seqkern.data.corpora import demo_speech

SEQKERN = Path(sys.executable).with_name("seqkern")


def show(title: str, *arguments: object, repeats: int = 5) -> None:
    runs = [measure([SEQKERN, *arguments]) for _ in range(repeats)]
    print(f"{title}: {np.median([run.seconds for run in runs]):.2f} s, {max(run.megabytes for run in runs):.0f} MB")


def show_interrupt(title: str, call: str) -> None:
    """Time from Ctrl-C to exit, amid `call`, a function of a size n that is first run small to compile it."""
    code = f"import numpy as np, seqkern as sk; f = lambda n: {call}; f(2000); print(flush=True); f(100_000)"
    process = subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    process.stdout.readline()
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    start = time.perf_counter()
    assert process.wait() == -signal.SIGINT
    print(f"Ctrl-C amid {title}: {time.perf_counter() - start:.2f} s")


def main(folder: Path) -> None:
    show("--help", "--help")
    show_interrupt("long series", "sk.log_gak(np.random.rand(2, n), sigma=1)")
    show_interrupt("long strings", "sk.Subsequence()(['abcde' * (n // 5)] * 20)")
    letters = demo_speech.load(folder)
    model = sk.Model(sk.KernelSVC(sk.GlobalAlignment()), letters.about, "mfcc39")
    features = model.transform(letters.items)
    model.estimator.fit(features, letters.table["label"]).predict(features[:1])
    sk.save(model, folder / "letters.npz")
    show("predict, one recording", "predict", folder / "letters.npz", next(folder.rglob("*.wav")))

    walks = np.random.default_rng(0).normal(size=(101_000, 30)).cumsum(axis=1)
    estimator = sk.KernelSVC(sk.GlobalAlignment()).fit(walks[:1000], walks[:1000, -1] > 0)
    sk.save(estimator, folder / "walks.npz")
    np.save(folder / "walks.npy", walks[1000:])
    title = f"predict, 100,000 series of 30 frames against {len(estimator.support_)} support vectors"
    show(title, "predict", folder / "walks.npz", folder / "walks.npy", repeats=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
