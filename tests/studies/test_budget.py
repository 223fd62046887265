import pytest

from seqkern.errors import InputError
from seqkern.studies import budget
from seqkern.studies.plan import Matrix, Method, Plan


def plan_for(items):
    cells = (35 * items) ** 2 / 2
    matrix = Matrix("f", "gak", "gak", [{}] * 6, True, 6, 200, cells, 1e-8 * cells, 11_000 * items, 10**7)
    method = Method("svm-gak", "svm", [{}], "gak", [{}] * 6)
    return Plan("", items, matrix.item_bytes, ["f"], [matrix], [], [], [], [], splits=["holdout"], methods=[method])


def test_requests_grow_with_the_input_and_on_a_retry():
    small, large = (budget.learner_need(plan_for(items), 20) for items in (1000, 30_000))
    assert large.mem_mb() > 30 * small.mem_mb()
    assert large.runtime() > 30 * small.runtime()
    assert large.mem_mb(2) >= 2 * large.mem_mb() - 1
    assert large.runtime(2) >= 2 * large.runtime() - 1


def test_what_cannot_fit_is_refused_with_the_way_out():
    cost = budget.Budget.of(plan_for(100_000))
    assert cost.disk_gb == pytest.approx(1.5 * 6 * 80, rel=0.01)
    cost.check(memory_gb=500, disk_gb=1000)
    with pytest.raises(InputError, match="cluster"):
        cost.check(memory_gb=24, disk_gb=1000)
    with pytest.raises(InputError, match="fewer widths"):
        cost.check(memory_gb=500, disk_gb=100)
