from collections import Counter
from dataclasses import replace

import pytest

from seqkern.config import Study
from seqkern.errors import InputError
from seqkern.studies import budget
from seqkern.studies.matrices import matrix_steps
from seqkern.studies.packing import pack
from seqkern.studies.plan import Matrix, Method, Part, Plan
from seqkern.studies.tasks import classify

METHOD = Method("svm-gak", "svm", [{}], "gak", [{}] * 6, [Part("gak", None, [{}] * 6, False)])


def plan_for(items, shards=200, splits=("holdout",)):
    cells, size, fitted = (35 * items) ** 2 / 2, 11_000 * items, [[*splits, "all"]]
    matrix = Matrix("f", "gak", "gak", [{}] * 6, fitted, False, 6, shards, cells, 1e-8 * cells, size, 10**7)
    rest = {"splits": list(splits), "methods": [METHOD], "runs": [["f", "svm-gak"]]}
    plan = Plan(Study("s", "classify", 0), "", items, size, size, ["f"], [matrix], [], [], [], [], **rest)
    return replace(plan, steps=[*matrix_steps(plan, parallel=False), *classify.steps(plan)])


def test_cheap_steps_share_jobs_and_costly_ones_have_their_own():
    def jobs(items, shards):
        return Counter(job.stage for job in pack(plan_for(items, shards, "abcde").steps))

    assert jobs(36, 1) == {"compute_gram": 1, "analyse": 1}
    assert jobs(36, 3) == {"fit_kernel": 1, "compute_shard": 3, "merge_shards": 1, "analyse": 1}
    assert jobs(5000, 8)["sweep"] == 5


def test_requests_grow_with_the_input_and_on_a_retry():
    small, large = (budget.learner_need(plan_for(items), METHOD, 20) for items in (1000, 30_000))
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
