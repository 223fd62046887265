# Parallel text: each rule reads the Gram matrices of all articles in all languages.


rule find_structure:
    """Draw on the matrices alone: principal components, clusters and the enclosing sphere."""
    input:
        unpack(whole_corpus),
    output:
        matrices="results/{study}/arrays/matrices.npz",
        spheres="results/{study}/arrays/spheres.npz",
        pca_languages="results/{study}/pca_languages.tsv",
        pca_labels="results/{study}/pca_labels.tsv",
        clusters="results/{study}/clusters.tsv",
        unusual="results/{study}/unusual.tsv",
    log:
        "results/{study}/logs/find_structure.log",
    wildcard_constraints:
        study=studies_with("parallel-text"),
    conda:
        ENVIRONMENT
    threads: threads_for_analysis
    resources:
        **FOR_ANALYSIS,
    params:
        seed=setting("seed"),
        code=STUDY_CODE,
    script:
        "../scripts/find_structure.py"


rule correlate_languages:
    """Multi-way CCA on words, and on held-out articles."""
    input:
        unpack(whole_corpus),
    output:
        regularisation="results/{study}/cca_regularisation.tsv",
        projection="results/{study}/cca_projection.tsv",
        words="results/{study}/cca_words.tsv",
        correlations="results/{study}/cca_correlations.tsv",
        translations="results/{study}/translations.tsv",
    log:
        "results/{study}/logs/correlate_languages.log",
    wildcard_constraints:
        study=studies_with("parallel-text"),
    conda:
        ENVIRONMENT
    threads: threads_for_analysis
    resources:
        **FOR_ANALYSIS,
    params:
        seed=setting("seed"),
        code=STUDY_CODE,
    script:
        "../scripts/correlate_languages.py"


rule classify_languages:
    input:
        unpack(whole_corpus),
        published="results/{study}/published.tsv",
    output:
        errors="results/{study}/errors.tsv",
        beside="results/{study}/beside_published.tsv",
        noise="results/{study}/label_noise.tsv",
    log:
        "results/{study}/logs/classify_languages.log",
    wildcard_constraints:
        study=studies_with("parallel-text"),
    conda:
        ENVIRONMENT
    threads: threads_for_analysis
    resources:
        **FOR_ANALYSIS,
    params:
        seed=setting("seed"),
        code=STUDY_CODE,
    script:
        "../scripts/classify_languages.py"


rule classify_labels:
    input:
        unpack(whole_corpus),
    output:
        "results/{study}/label_errors.tsv",
    log:
        "results/{study}/logs/classify_labels.log",
    wildcard_constraints:
        study=studies_with("parallel-text"),
    conda:
        ENVIRONMENT
    threads: threads_for_analysis
    resources:
        **FOR_ANALYSIS,
    params:
        seed=setting("seed"),
        code=STUDY_CODE,
    script:
        "../scripts/classify_labels.py"
