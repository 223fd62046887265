channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      # Snakemake runs pip in .snakemake/conda/, two levels below the checkout.
      - --constraint ../../requirements.lock
      - --editable ../..
