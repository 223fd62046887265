# The studies that `snakemake --cores N` runs. docs/config.md describes every key.
run: [demo-speech]

# The studies that `snakemake --cores N paper` runs. ti46 is left out until it has `data`.
paper: [an4-eset, fsdd, ti46]

seed: 0

studies:
  demo-speech:
    task: classify
    corpus: demo-speech # synthetic letters
    features: &both-mfccs [mfcc13, mfcc39]
    methods: &vert-methods [hmm, svm-dtw-bahlmann, svm-dtw-shimodaira, svm-gak]

  an4-eset:
    task: classify
    corpus: an4-eset
    features: *both-mfccs
    methods: *vert-methods
    published: &vert-results
      - {method: hmm, error_pct: 11.7, corpus: TI46 E-set, source: Vert (2007)}
      - {method: svm-dtw, error_pct: 11.5, corpus: TI46 E-set, source: Vert (2007)}
      - {method: svm-gak, error_pct: 5.4, corpus: TI46 E-set, source: Vert (2007)}

  fsdd:
    task: classify
    corpus: fsdd
    features: *both-mfccs
    methods: *vert-methods

  ti46:
    task: classify
    corpus: ti46
    data: # the folder of your licensed copy of LDC93S9
    features: *both-mfccs
    methods: *vert-methods
    published: *vert-results
