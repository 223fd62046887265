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
        unpack(model_files(all_runs)),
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
        **model_params(all_runs),
    script:
        "../scripts/fit_model.py"


use rule fit_model as fit_kmer_model with:
    input:
        unpack(model_files(kmer_runs)),
    output:
        model="results/{study}/arrays/kmer_model.npz",
        table="results/{study}/arrays/kmer_model.tsv",
    log:
        "results/{study}/logs/fit_kmer_model.log",
    params:
        **model_params(kmer_runs),


rule rank_kmers:
    """Find the k-mers of the training data that weigh most for each class."""
    input:
        unpack(kmer_model),
        features=all_features,
        splits="results/{study}/data/splits.json",
    output:
        "results/{study}/kmers.tsv",
    log:
        "results/{study}/logs/rank_kmers.log",
    wildcard_constraints:
        study=studies_with("classify"),
    conda:
        ENVIRONMENT
    resources:
        **FOR_KMERS,
    params:
        features=lambda wildcards: plan_of(wildcards.study).features,
        split=lambda wildcards: plan_of(wildcards.study).final_split,
        seed=setting("seed"),
        code=STUDY_CODE,
    script:
        "../scripts/rank_kmers.py"


rule tabulate_auc:
    input:
        predictions="results/{study}/predictions.tsv",
        published="results/{study}/published.tsv",
    output:
        "results/{study}/auc.tsv",
    log:
        "results/{study}/logs/tabulate_auc.log",
    wildcard_constraints:
        study=studies_with("classify"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=STUDY_CODE,
    script:
        "../scripts/tabulate_auc.py"
