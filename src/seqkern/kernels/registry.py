"""Every kernel, under the name that configs and stored files use."""

from seqkern.kernels.base import Kernel
from seqkern.kernels.dtw import BahlmannDTW, ShimodairaDTW
from seqkern.kernels.global_alignment import GlobalAlignment
from seqkern.kernels.vectors import Gaussian, Linear, Polynomial

KERNELS: dict[str, type[Kernel]] = {
    "gak": GlobalAlignment,
    "dtw-bahlmann": BahlmannDTW,
    "dtw-shimodaira": ShimodairaDTW,
    "linear": Linear,
    "polynomial": Polynomial,
    "gaussian": Gaussian,
}
