# From features to Gram matrices: fit on a training part, compute in shards, merge.


rule fit_kernel:
    input:
        features="results/{study}/features/{features}.items",
        splits="results/{study}/data/splits.json",
        labels=labels_to_learn,
        planned=await_plan,
    output:
        "results/{study}/gram/{features}/{kernel}/{split}/kernels.json",
    log:
        "results/{study}/logs/fit_kernel/{features}/{kernel}/{split}.log",
    cache: CACHING
    conda:
        ENVIRONMENT
    resources:
        **for_matrix(budget.fit_need),
    params:
        type=lambda wildcards: planned_matrix(wildcards).type,
        settings=lambda wildcards: planned_matrix(wildcards).settings,
        split="{split}",
        task=lambda wildcards: labels_to_learn(wildcards) and study_of(wildcards).task,
        code=GRAM_CODE,
    script:
        "../scripts/fit_kernel.py"


rule compute_shard:
    input:
        features="results/{study}/features/{features}.items",
        kernels="results/{study}/gram/{features}/{kernel}/{split}/kernels.json",
        planned=await_plan,
    output:
        resumable("results/{study}/gram/{features}/{kernel}/{split}/shards/{shard}-of-{shards}.zip"),
    log:
        "results/{study}/logs/compute_shard/{features}/{kernel}/{split}/{shard}-of-{shards}.log",
    cache: CACHING
    conda:
        ENVIRONMENT
    resources:
        **for_matrix(budget.shard_need),
    params:
        share="{shard}-of-{shards}",  # the cache tells jobs apart by their parameters
        code=GRAM_CODE,
    script:
        "../scripts/compute_shard.py"


rule merge_shards:
    input:
        shards=shard_files,
        features="results/{study}/features/{features}.items",
        kernels="results/{study}/gram/{features}/{kernel}/{split}/kernels.json",
    output:
        "results/{study}/gram/{features}/{kernel}/{split}/raw.npy",
    log:
        "results/{study}/logs/merge_shards/{features}/{kernel}/{split}.log",
    cache: CACHING
    conda:
        ENVIRONMENT
    resources:
        **for_matrix(budget.merge_need),
    params:
        code=GRAM_CODE,
    script:
        "../scripts/merge_shards.py"
