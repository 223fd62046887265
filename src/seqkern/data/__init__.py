"""Files to datasets: readers, pinned downloads and the demo corpora."""
