# What the jobs of a streamed study read.

from seqkern.studies.stream.route import children, top_level

STREAM = "results/{study}/stream"


def stored_items(wildcards):
    """What a pass reads, unless it reads the user's files."""
    if ROUTES[wildcards.study] == Route.IN_PLACE:
        return []
    return [
        f"results/{wildcards.study}/data/{name}" for name in ("raw.items", "items.tsv", "about.json", "splits.json")
    ]


def part_to_read(wildcards):
    study, plan = study_of(wildcards), plan_of(wildcards.study)
    return {
        "options": {name: getattr(study, name) for name in ("data", "seed", *READING)},
        "source": data_source(study.name),
        "digest": data_digest(wildcards),
        "splits": plan.splits,
        "parts": plan.stream.parts,
    }


def statistics_below(wildcards):
    parts = plan_of(wildcards.study).stream.parts
    level, index = int(wildcards.get("level", top_level(parts))), int(wildcards.get("index", 0))
    folder = f"{STREAM.format(**wildcards)}/{wildcards.stage}/{f'level-{level - 1}' if level > 1 else 'parts'}"
    return [f"{folder}/{child}.zip" for child in children(parts, level, index)]


def solved_files(wildcards):
    """Each split's analysis, with the final one last."""
    plan = plan_of(wildcards.study)
    return [
        f"results/{wildcards.study}/stream/{split}/solved.zip"
        for split in dict.fromkeys([*plan.splits, plan.final_split])
    ]


def streamed_results(wildcards):
    plan = plan_of(wildcards.study)
    folders = [f"results/{wildcards.study}/stream/{split}" for split in plan.splits or [plan.final_split]]
    return {
        "solved": solved_files(wildcards),
        "counts": [f"{folder}/counts.zip" for folder in folders],
        "rows": [f"{folder}/rows/{part}.tsv" for folder in folders for part in range(plan.stream.parts)],
    }
