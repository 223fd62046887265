# The tables of a streamed study.


rule tabulate_stream:
    input:
        unpack(streamed_results),
    output:
        rows="results/{study}/predictions.tsv",
        errors="results/{study}/errors.tsv",
        significance="results/{study}/significance.tsv",
        confusion="results/{study}/confusion.tsv",
        settings="results/{study}/settings.tsv",
        model="results/{study}/model.npz",
        table="results/{study}/model.tsv",
        points="results/{study}/arrays/points.tsv",
    log:
        "results/{study}/logs/tabulate_stream.log",
    wildcard_constraints:
        study=studies_with("classify", routes=STREAMED),
    conda:
        ENVIRONMENT
    resources:
        **FOR_SOLVE,
    params:
        code=STUDY_CODE,
    script:
        "../scripts/tabulate_stream.py"


use rule tabulate_stream as tabulate_stream_explore with:
    output:
        rows="results/{study}/items.tsv",
        clusters="results/{study}/clusters.tsv",
        points="results/{study}/arrays/points.tsv",
    wildcard_constraints:
        study=studies_with("explore", routes=STREAMED),


use rule tabulate_stream as tabulate_stream_parallel with:
    output:
        errors="results/{study}/errors.tsv",
        clusters="results/{study}/clusters.tsv",
        pca_languages="results/{study}/pca_languages.tsv",
        regularisation="results/{study}/cca_regularisation.tsv",
        projection="results/{study}/cca_projection.tsv",
        correlations="results/{study}/cca_correlations.tsv",
        translations="results/{study}/translations.tsv",
    wildcard_constraints:
        study=studies_with("parallel-text", routes=STREAMED),


rule describe_stream:
    """Write down the plan's choices, and how close the feature maps come to the exact kernels."""
    input:
        solved=solved_files,
        survey="results/{study}/stream/survey.zip",
    output:
        notes="results/{study}/notes.txt",
        measures="results/{study}/approximation.tsv",
        pairs="results/{study}/arrays/approximation.tsv",
    log:
        "results/{study}/logs/describe_stream.log",
    wildcard_constraints:
        study=studies_with(routes=STREAMED),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=STUDY_CODE,
    script:
        "../scripts/describe_stream.py"
