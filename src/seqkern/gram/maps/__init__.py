"""Feature maps: a fixed number of columns, whose rows' inner products approximate a kernel."""

from seqkern.gram.maps.base import SAMPLE_ITEMS, FeatureMap
from seqkern.gram.maps.choice import KINDS, feature_map
from seqkern.gram.maps.kmers import KmerMap
from seqkern.gram.maps.landmarks import LandmarkMap

__all__ = ["KINDS", "SAMPLE_ITEMS", "FeatureMap", "KmerMap", "LandmarkMap", "feature_map"]
