# From files to features, and the plan that the later stages follow.


rule download:
    output:
        touch("resources/{corpus}/fetched"),
    log:
        "resources/{corpus}/download.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code_of("data/corpora", "data/download.py"),
    script:
        "../scripts/download.py"


rule read_data:
    input:
        downloaded_files,
    output:
        raw="results/{study}/data/raw.items",
        table="results/{study}/data/items.tsv",
        about="results/{study}/data/about.json",
    log:
        "results/{study}/logs/read_data.log",
    conda:
        ENVIRONMENT
    resources:
        **FOR_DATA,
    params:
        task=setting("task"),
        corpus=setting("corpus"),
        data=setting("data"),
        options=reading_options,
        stemmed=is_stemmed,
        source=lambda wildcards: data_source(wildcards.study),
        digest=data_digest,
        code=code_of("data", "features/copies.py", "features/text.py", "studies/saving.py", "studies/units.py"),
    script:
        "../scripts/read_data.py"


rule read_view:
    """Read other data about the items, in their order, and extract its features."""
    input:
        table="results/{study}/data/items.tsv",
    output:
        features="results/{study}/features/view-{view}.items",
        view="results/{study}/data/views/{view}.json",
    log:
        "results/{study}/logs/read_view/{view}.log",
    conda:
        ENVIRONMENT
    resources:
        **FOR_VIEW,
    params:
        view=view_options,
        study=view_study,
        source=view_source,
        digest=view_digest,
        code=code_of("data", "features"),
    script:
        "../scripts/read_view.py"


rule split:
    input:
        table="results/{study}/data/items.tsv",
    output:
        "results/{study}/data/splits.json",
    log:
        "results/{study}/logs/split.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        task=setting("task"),
        folds=setting("folds"),
        seed=setting("seed"),
        code=code_of("data", "studies/splits.py", "studies/units.py", "studies/windows.py"),
    script:
        "../scripts/split.py"


checkpoint plan:
    input:
        unpack(view_files),
        raw="results/{study}/data/raw.items",
        table="results/{study}/data/items.tsv",
        about="results/{study}/data/about.json",
        splits="results/{study}/data/splits.json",
    output:
        plan="results/{study}/plan.json",
    log:
        "results/{study}/logs/plan.log",
    wildcard_constraints:
        study=studies_with(routes=(Route.EXACT, Route.STORED)),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        node_mb=node_mb,
    params:
        study=lambda wildcards: asdict(study_of(wildcards)),
        streamed=lambda wildcards: ROUTES[wildcards.study] in STREAMED,
        code=STUDY_CODE,
    script:
        "../scripts/plan.py"


rule extract_features:
    input:
        raw="results/{study}/data/raw.items",
        table="results/{study}/data/items.tsv",
        about="results/{study}/data/about.json",
    output:
        "results/{study}/features/{features}.items",
    log:
        "results/{study}/logs/extract_features/{features}.log",
    wildcard_constraints:
        features=r"(?!view-)[\w-]+",
    cache: CACHING
    conda:
        ENVIRONMENT
    resources:
        **FOR_FILES,
    params:
        features="{features}",
        code=code_of("data", "features"),
    script:
        "../scripts/extract_features.py"


rule describe:
    """Write down the data's credit and the plan's choices."""
    input:
        all_features,
    output:
        "results/{study}/notes.txt",
    log:
        "results/{study}/logs/describe.log",
    wildcard_constraints:
        study=studies_with(),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        plan=lambda wildcards: asdict(plan_of(wildcards.study)),
        code=STUDY_CODE,
    script:
        "../scripts/describe.py"


rule list_published:
    output:
        "results/{study}/published.tsv",
    log:
        "results/{study}/logs/list_published.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        published=setting("published"),
        code=code_of("data/results.py"),
    script:
        "../scripts/list_published.py"
