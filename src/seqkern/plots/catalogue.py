"""Every figure by name: the function that draws it, and the study's files that it is drawn from."""

import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass

from seqkern.atomic import PathLike


@dataclass(frozen=True)
class Plot:
    """`function` takes a title, then each of `sources`: a table, or the `Arrays` that its annotation names."""

    function: str
    sources: tuple[str, ...]


PLOTS = {
    "comparison": Plot("classification:comparison", ("errors.tsv", "published.tsv")),
    "width": Plot("classification:width", ("widths.tsv", "errors.tsv")),
    "confusion": Plot("classification:confusion", ("predictions.tsv",)),
    "alignment": Plot("alignment:alignment", ("arrays/alignment.npz",)),
    "conditioning": Plot("alignment:conditioning", ("arrays/conditioning.npz",)),
    "matrices": Plot("matrices:matrices", ("arrays/matrices.npz",)),
    "pca-languages": Plot("planes:pca_languages", ("pca_languages.tsv",)),
    "pca-labels": Plot("planes:pca_labels", ("pca_labels.tsv",)),
    "cca-labels": Plot("planes:cca_labels", ("cca_projection.tsv",)),
    "sphere": Plot("planes:sphere", ("arrays/spheres.npz",)),
    "language-errors": Plot("parallel:language_errors", ("errors.tsv", "published.tsv")),
    "label-noise": Plot("parallel:label_noise", ("label_noise.tsv",)),
    "label-errors": Plot("parallel:label_errors", ("label_errors.tsv",)),
    "clusters": Plot("parallel:clusters", ("clusters.tsv",)),
    "cca-regularisation": Plot("parallel:cca_regularisation", ("cca_regularisation.tsv",)),
    "cca-held-out": Plot("parallel:cca_held_out", ("cca_correlations.tsv", "translations.tsv")),
}


def draw(name: str, title: str, sources: Sequence[PathLike], outputs: Sequence[PathLike]) -> None:
    # The Snakefile reads PLOTS, and starts sooner without pandas and matplotlib.
    from seqkern.data.results import read_table
    from seqkern.plots.style import save, styled

    function = pkgutil.resolve_name(f"seqkern.plots.{PLOTS[name].function}")
    types = list(function.__annotations__.values())[1:]
    data = [getattr(kind, "load", read_table)(path) for path, kind in zip(sources, types, strict=False)]
    with styled():
        save(function(title, *data), outputs)
