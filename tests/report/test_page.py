"""The page of a study with labels, in a real browser."""

import itertools

import numpy as np
from reference.browser import ask, needs_browser
from reference.items import noisy_sines

import seqkern as sk

pytestmark = needs_browser

FIRST_SCREEN = "all('.study > *').filter(e => e.getBoundingClientRect().bottom <= 660).map(e => e.innerText).join('|')"
PICTURES = "all('img').filter(e => e.naturalWidth > 0).map(e => e.alt)"
OVERFLOWS = "document.documentElement.scrollWidth > innerWidth"
WORDS = {"methods": ["fda-words"], "features": ["raw"]}


def test_the_first_screen_says_how_many_positives_are_found_and_mistakes_are_quoted_as_text(tmp_path):
    rng, rare = np.random.default_rng(0), "<img src=x onerror=alert(1)>"
    y = np.where(np.arange(200) % 10 == 0, rare, "usual")
    marks = np.where((y == rare) ^ (rng.random(200) < 0.1), "<b>sign", "plain")
    result = sk.study([f"</blockquote> {mark} {i}" for i, mark in enumerate(marks)], y, **WORDS)
    quotes = "all('blockquote').map(e => e.innerText)"
    found = ask(
        result.save(tmp_path), tmp_path, first=FIRST_SCREEN, pictures=PICTURES, quotes=quotes, img="all('img').length"
    )
    recall = result.classes.query("positive")["recall"].item()
    for words in (
        "200 items of the kind text",
        "5 folds",
        f"finds {recall:.0%} of the 20 positives, {rare!r}",
        "baseline",
    ):
        assert words in found["first"]
    assert found["pictures"][:2] == ["precision-recall", "calibration"] and len(found["pictures"]) == found["img"]
    assert found["quotes"] == [f"</blockquote> {marks[int(i)]} {i}" for i in result.mistakes["id"]] != []


def test_recordings_play_and_a_useless_model_is_called_so(tmp_path):
    X = list(np.random.default_rng(0).normal(0, 0.1, (20, 4000)))
    result = sk.study(X, np.arange(20) % 2, sample_rate=8000, trim=False, folds=2, methods=["fda-gak"])
    length = "e => e.readyState ? e.duration : new Promise(done => e.onloadedmetadata = () => done(e.duration))"
    found = ask(result.save(tmp_path), tmp_path, first=FIRST_SCREEN, sounds=f"Promise.all(all('audio').map({length}))")
    assert found["sounds"] == [0.5] * len(result.mistakes) != []
    assert "can't be told to do better than the trivial baseline" in found["first"]


def test_a_regression_draws_the_series_that_it_misses_most(tmp_path):
    result = sk.study(*noisy_sines(40), folds=2, methods=["ridge-gak"], kernels={"gak": {"width": 1}})
    found = ask(
        result.save(tmp_path), tmp_path, first=FIRST_SCREEN, lines="all('polyline').map(e => e.getBBox().width)"
    )
    assert found["lines"] == [400] * 8
    assert "of the variance of 40 held-out targets" in found["first"]
    assert len(result.figures["comparison"].axes[0].patches) == 2


def test_77_classes_with_long_names_stay_legible(tmp_path):
    names = [f"a_very_long_name_for_a_question_about_cards_number_{k}" for k in range(77)]
    result = sk.study(
        [f"word{k} take{i}" for i in range(4) for k in range(77)], names * 4, folds=2, methods=["fda-semantic"]
    )
    found = ask(
        result.save(tmp_path), tmp_path, wide=OVERFLOWS, names="all('.rows td.words:first-child').map(e => e.innerText)"
    )
    assert not found["wide"] and sorted(found["names"]) == sorted(names)
    figure = result.figures["confusion"]
    figure.draw_without_rendering()
    labels = figure.axes[0].get_yticklabels()
    boxes = [label.get_window_extent() for label in labels]
    assert len({label.get_text() for label in labels}) == 77
    assert not any(a.overlaps(b) for a, b in itertools.pairwise(boxes)) and min(box.x0 for box in boxes) >= 0
