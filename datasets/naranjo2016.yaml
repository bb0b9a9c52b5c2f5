title: Parkinson Dataset with Replicated Acoustic Features
description: 44 voice measures from three sustained /a/ vowels each, by 40 patients and 40 controls.
source: https://doi.org/10.24432/C5701F
licence: CC BY 4.0
citation: >-
  Naranjo et al. (2016). Addressing voice recording replications for Parkinson's disease detection.
  Expert Systems with Applications 46:286.
bibtex: |
  @article{naranjo2016,
    author = {Naranjo, L. and others},
    title = {Addressing voice recording replications for {Parkinson's} disease detection},
    journal = {Expert Systems with Applications}, volume = {46}, pages = {286}, year = {2016}
  }
notes:
  - Gender 0 is male.
  - A row of PARK-06 and a row of PARK-07 agree to about three digits in every feature, as one recording would.
  - The subject ids spell the label; no model sees them.
file: naranjo2016/ReplicatedAcousticFeatures-ParkinsonDatabase.csv
download:
  url: https://archive.ics.uci.edu/static/public/489/parkinson+dataset+with+replicated+acoustic+features.zip
  sha256: 78e41352e0dcab340d5ab3f45ce6b40b805de4c6105ecbecce35b082ef800f91
classes: [control, patient]
read: {label: Status, subject: ID, covariates: [Gender]}
dropped:
  Recording: It only counts each subject's three recordings.
