# How rules read a study's plan, and the results that it promises.

from seqkern.studies.plan import Plan


@functools.cache
def read_plan(path, modified):
    return Plan.load(path)


@functools.cache
@stop_on_input_error()
def in_place_plan(name):
    """This plan takes no job, so a dry run lists all the work."""
    from seqkern.studies.budget import Budget
    from seqkern.studies.stream.blocks import InPlace
    from seqkern.studies.stream.planning import plan_in_place

    plan = plan_in_place(CONFIG.studies[name], InPlace.open(**asdict(CONFIG.studies[name])))
    if workflow.output_settings.dryrun:
        logger.warning(f"Plan of {name}: {Budget.of(plan)}.")
    return plan


def plan_of(study):
    """Return a study's plan. Until it is up to date, Snakemake puts off the rule that asks."""
    if ROUTES[study] == Route.IN_PLACE:
        return in_place_plan(study)
    path = str(checkpoints.plan.get(study=study).output.plan)
    return read_plan(path, os.stat(path).st_mtime_ns)


def await_plan(wildcards):
    """An input that adds no file, for a rule whose parameters come from the plan."""
    plan_of(wildcards.study)
    return []


def summaries_of(study):
    """A study's small results: its notes, summary tables and figures."""
    plan = plan_of(study)
    figures = [f"figures/{name}.{suffix}" for name in plan.figures for suffix in ("png", "pdf")]
    return [f"results/{study}/{name}" for name in ["notes.txt", *(f"{name}.tsv" for name in plan.tables), *figures]]


def results_of(studies):
    tables = [f"results/{study}/{name}.tsv" for study in studies for name in plan_of(study).item_tables]
    files = [f"results/{study}/{name}" for study in studies for name in plan_of(study).files]
    return tables + files + [path for study in studies for path in summaries_of(study)]


def with_pages(studies):
    return results_of(studies) + [f"results/{study}/summary.html" for study in studies]


def figure_sources(wildcards):
    return await_plan(wildcards) + [f"results/{wildcards.study}/{name}" for name in PLOTS[wildcards.figure].sources]


def reference_files(wildcards):
    return [path for name in PAPER if CONFIG.studies[name].corpus != "ti46" for path in summaries_of(name)]
