"""The plan of a regression study."""

from seqkern.studies.classify.planning import DEFAULT_KERNELS, plan_methods
from seqkern.studies.plan import Plan
from seqkern.studies.planning import Planner


def plan(planner: Planner) -> Plan:
    defaults = [f"{learner}-{kernel}" for kernel in DEFAULT_KERNELS[planner.about.kind] for learner in ("ridge", "svr")]
    note = "error_pct is the squared error as a share of the test targets' variance: 100 is no better than their mean."
    return plan_methods(planner, defaults, tables=["errors"], figures=["comparison", "regression"], notes=[note])
