"""Which runs have k-mers to rank. The rules read this, so it imports nothing heavy."""

from seqkern.studies.plan import Plan

LEARNERS = ("svm", "nusvm", "fda")
KERNELS = ("spectrum", "mismatch", "wildcard", "gappy", "gapped-kmer", "words")


def kmer_runs(plan: Plan) -> list[list[str]]:
    """Return the runs whose model is linear in the counts of k-mers or words."""
    kernels = {matrix.kernel for matrix in plan.matrices if matrix.type in KERNELS}
    methods = {method.name for method in plan.methods if method.learner in LEARNERS and method.kernel in kernels}
    return [run for run in plan.runs if run[1] in methods]
