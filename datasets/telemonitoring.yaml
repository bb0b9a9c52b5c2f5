title: Parkinsons Telemonitoring
description: 16 voice measures from 5,875 sustained /a/ vowels that 42 patients recorded at home over six months, with UPDRS.
source: https://archive.ics.uci.edu/dataset/189/parkinsons+telemonitoring
licence: CC BY 4.0
citation: >-
  Tsanas et al. (2010). Accurate telemonitoring of Parkinson's disease progression by noninvasive speech tests.
  IEEE Transactions on Biomedical Engineering 57(4):884.
bibtex: |
  @article{tsanas2010,
    author = {Tsanas, A. and others},
    title = {Accurate telemonitoring of {Parkinson's} disease progression by noninvasive speech tests},
    journal = {IEEE Transactions on Biomedical Engineering}, volume = {57}, number = {4}, pages = {884},
    year = {2010}, doi = {10.1109/TBME.2009.2036000}
  }
notes:
  - UPDRS was interpolated between clinic visits, so within a patient it is nearly a line in test_time.
  - Age and sex nearly identify a patient, so with rows split they and the time give the score without any voice.
  - "The label is total_UPDRS. With `label: motor_UPDRS`, total_UPDRS is left out instead."
file: telemonitoring/parkinsons_updrs.data
download:
  url: https://archive.ics.uci.edu/static/public/189/parkinsons+telemonitoring.zip
  sha256: f2c7d5025dec4e92e7feae367a5f7ccf58789a10ac6b54bdf15976c599f9dd39
read:
  label: total_UPDRS
  target: continuous
  subject: "subject#"
  case: none
  time: test_time
  covariates: [age, sex]
dropped:
  motor_UPDRS: It is a part of total_UPDRS, so each gives the other away.
