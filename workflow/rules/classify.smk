# Classification and regression: sweep the settings on inner folds, select, test, and tabulate.


rule sweep:
    input:
        source=source_of_run,
        table="results/{study}/data/items.tsv",
        splits="results/{study}/data/splits.json",
    output:
        "results/{study}/selection/{features}/{method}/{split}.sweep.tsv",
    log:
        "results/{study}/logs/sweep/{features}/{method}/{split}.log",
    conda:
        ENVIRONMENT
    threads: threads_for_learner
    resources:
        **for_learner(sweeping=True),
    params:
        method=planned_method,
        task=setting("task"),
        folds=setting("inner_folds"),
        seed=setting("seed"),
        code=STUDY_CODE,
    script:
        "../scripts/sweep.py"


rule select:
    input:
        sweep_files,
    output:
        "results/{study}/selection/{features}/{method}/selection.tsv",
    log:
        "results/{study}/logs/select/{features}/{method}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=STUDY_CODE,
    script:
        "../scripts/select_settings.py"


rule test:
    input:
        source=source_of_run,
        selection="results/{study}/selection/{features}/{method}/selection.tsv",
        table="results/{study}/data/items.tsv",
        splits="results/{study}/data/splits.json",
    output:
        "results/{study}/selection/{features}/{method}/{split}.test.tsv",
    log:
        "results/{study}/logs/test/{features}/{method}/{split}.log",
    conda:
        ENVIRONMENT
    threads: threads_for_learner
    resources:
        **for_learner(sweeping=False),
    params:
        method=planned_method,
        task=setting("task"),
        code=STUDY_CODE,
    script:
        "../scripts/predict_test.py"


rule tabulate:
    input:
        selections=selection_files,
        tests=test_files,
    output:
        errors="results/{study}/errors.tsv",
        predictions="results/{study}/predictions.tsv",
        significance="results/{study}/significance.tsv",
        settings="results/{study}/settings.tsv",
        widths="results/{study}/widths.tsv",
        weights="results/{study}/weights.tsv",
        confusion="results/{study}/confusion.tsv",
    log:
        "results/{study}/logs/tabulate.log",
    wildcard_constraints:
        study=studies_with("classify"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=STUDY_CODE,
    script:
        "../scripts/tabulate_errors.py"


rule tabulate_regression:
    input:
        selections=selection_files,
        tests=test_files,
    output:
        errors="results/{study}/errors.tsv",
        predictions="results/{study}/predictions.tsv",
        settings="results/{study}/settings.tsv",
        widths="results/{study}/widths.tsv",
        weights="results/{study}/weights.tsv",
    log:
        "results/{study}/logs/tabulate.log",
    wildcard_constraints:
        study=studies_with("regress"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        seed=setting("seed"),
        code=STUDY_CODE,
    script:
        "../scripts/tabulate_regression.py"


rule illustrate:
    input:
        unpack(illustrated_run),
        table="results/{study}/data/items.tsv",
        splits="results/{study}/data/splits.json",
    output:
        alignment="results/{study}/arrays/alignment.npz",
        conditioning="results/{study}/arrays/conditioning.npz",
    log:
        "results/{study}/logs/illustrate.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=STUDY_CODE,
    script:
        "../scripts/illustrate.py"


rule fit_model:
    """Choose the run with the least inner error, and fit it on all the training data."""
    input:
        unpack(view_files),
        sweeps=all_sweep_files,
        sources=lambda wildcards: [path for files in final_sources(wildcards) for path in files],
        table="results/{study}/data/items.tsv",
        about="results/{study}/data/about.json",
        splits="results/{study}/data/splits.json",
    output:
        model="results/{study}/model.npz",
        table="results/{study}/model.tsv",
    log:
        "results/{study}/logs/fit_model.log",
    wildcard_constraints:
        study=studies_with("classify", "regress"),
    conda:
        ENVIRONMENT
    threads: threads_for_learner
    resources:
        **for_learner(sweeping=False),
    params:
        methods=lambda wildcards: [asdict(method) for method in plan_of(wildcards.study).methods],
        runs=lambda wildcards: plan_of(wildcards.study).runs,
        counts=lambda wildcards: list(map(len, final_sources(wildcards))),
        split=lambda wildcards: plan_of(wildcards.study).final_split,
        task=setting("task"),
        code=STUDY_CODE,
    script:
        "../scripts/fit_model.py"
