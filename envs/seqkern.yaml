channels:
  - conda-forge
dependencies:
  - python=3.15
  - pip
  - pip:
      # The workflow sets this variable, since Snakemake runs pip on a copy of this file in the working folder.
      - --constraint ${SEQKERN_CHECKOUT}/requirements.lock
      - --editable ${SEQKERN_CHECKOUT}
