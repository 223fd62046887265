# What the jobs that make or read Gram matrices depend on.

GRAM = "results/{study}/gram/{features}/{kernel}/{split}"


def planned_matrix(wildcards):
    return plan_of(wildcards.study).matrix(wildcards.features, wildcards.kernel)


def labels_to_learn(wildcards):
    """Only a kernel that learns from the labels is computed again when they change."""
    parts = [part for method in plan_of(wildcards.study).methods for part in method.parts]
    needed = any(part.supervised for part in parts if part.kernel == wildcards.kernel)
    return [f"results/{wildcards.study}/data/items.tsv"] * needed


def resumable(path):
    """Have Snakemake leave the old file for the job, which keeps it if it is sound. The cache links its own."""
    return path if CACHING else update(path)


def shard_files(wildcards):
    count = planned_matrix(wildcards).shards
    return [f"{GRAM.format(**wildcards)}/shards/{shard}-of-{count}.zip" for shard in range(count)]


def whole_corpus(wildcards):
    """The table of items, their features, and every planned matrix over all of them."""
    matrices = plan_of(wildcards.study).matrices
    folders = [GRAM.format(**wildcards, features=m.features, kernel=m.kernel, split="all") for m in matrices]
    return {
        "table": f"results/{wildcards.study}/data/items.tsv",
        "features": all_features(wildcards)[0],
        "matrices": [f"{folder}/raw.npy" for folder in folders],
        "kernels": [f"{folder}/kernels.json" for folder in folders],
    }
