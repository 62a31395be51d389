"""The helper behind the Kernel Lab notebooks. `docs/reference.md` lists what is public."""

from .exercises import check
from .maths import datasets, samples
from .maths.features import feature_count, polynomial_features
from .maths.featurizers import band_energies, image_features, kmer_counts
from .maths.kernels import Gaussian, Laplacian, Linear, Pairwise, Polynomial
from .maths.logistic import fit_logistic
from .maths.nystrom import fit_nystrom_ridge
from .maths.probe import probe_kernel
from .maths.psd import check_psd, psd_factor
from .maths.ridge import fit_ridge, ridge_loo
from .maths.rules import Blockwise
from .maths.svm import fit_svm
from .proofs.checker import check_identity

__all__ = [
    "Blockwise",
    "Gaussian",
    "Laplacian",
    "Linear",
    "Pairwise",
    "Polynomial",
    "band_energies",
    "check",
    "check_identity",
    "check_psd",
    "datasets",
    "feature_count",
    "fit_logistic",
    "fit_nystrom_ridge",
    "fit_ridge",
    "fit_svm",
    "image_features",
    "kmer_counts",
    "polynomial_features",
    "probe_kernel",
    "psd_factor",
    "ridge_loo",
    "samples",
]
