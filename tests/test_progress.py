import sys

import pytest
from reference.terminal import in_terminal

from seqkern import progress
from seqkern.progress import Progress

LONG_KERNEL = """
import numpy as np, seqkern
try:
    seqkern.dtw(np.random.default_rng(0).normal(size=(2000, 5000)))
except KeyboardInterrupt:
    print("stopped")
"""


def test_inner_work_fills_the_outer_step_on_one_bar(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY_SECONDS", -1)
    monkeypatch.setattr(progress, "_owns_terminal", lambda: True)
    with Progress(10) as outer:
        outer.begin(2)
        outer.begin(4)
        with Progress(100) as inner:
            inner.advance(25)
        assert outer.bar.n == pytest.approx(0.3)
        assert inner.bar is None
    assert "left" in capsys.readouterr().err


@pytest.mark.parametrize(("delay", "terminal"), [(-1, False), (3600, True)])
def test_nothing_shows_off_a_terminal_or_on_short_work(delay, terminal, monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY_SECONDS", delay)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with Progress(10) as work:
        work.advance(5)
    assert capsys.readouterr() == ("", "")


def test_a_long_kernel_shows_a_bar_and_ctrl_c_stops_it(tmp_path):
    warm = "import numpy as np, seqkern; seqkern.dtw(np.ones((40, 50)))"
    session = in_terminal([sys.executable, "-c", warm + LONG_KERNEL], tmp_path, ctrl_c_at=" left")
    assert "stopped" in session.text
    assert "100%" not in session.text
