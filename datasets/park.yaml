title: PARK, the speech task
description: >-
  Voice measures of a spoken pangram, recorded through a web page at home and in clinics, by 359 patients and 885
  controls.
source: https://github.com/ROC-HCI/UFNet
licence: MIT
citation: >-
  Islam et al. (2024). Accessible, at-home detection of Parkinson's disease via multi-task video analysis.
  arXiv:2406.14856.
bibtex: |
  @misc{islam2024,
    author = {Islam, M. S. and others},
    title = {Accessible, at-home detection of {Parkinson's} disease via multi-task video analysis},
    year = {2024}, eprint = {2406.14856}, archiveprefix = {arXiv}
  }
notes:
  - The site is the study, from the column pipeline of a second file. It is unknown for the people whom that file lacks.
  - The share of patients runs from 9% in one study to 82% in another, so the site alone predicts the label.
  - Age is missing for 245 people, of whom 197 are controls, so a missing age predicts it too.
  - Rows with no label or no measures are left out, and so are two ids that have both labels.
  - >-
    Some people seem to have several ids, which may raise scores. The nearest voice to a subject's is within two years
    of their age for 45% of subjects, and the eleventh nearest for 20%. Among the men alone, the guards refuse it.
  - The second file's Diagnosis is the label again, and is not read.
file: park/classical_fox_features.csv
download:
  url: https://raw.githubusercontent.com/ROC-HCI/UFNet/5ece2c65ba184faccf6c8cdccdc03132427c464b/data/quick_brown_fox/classical_fox_features.csv
  sha256: a1654abbe85754f7b6f1dfd7a6675bcc772519d3bad7dc32a9c97aceeafe4453
tables:
  park/demography_details.csv:
    url: https://raw.githubusercontent.com/ROC-HCI/UFNet/5ece2c65ba184faccf6c8cdccdc03132427c464b/data/demography_details.csv
    sha256: 5dcf4158210c775386cf8b03c8cc063e472d389967044f5052d172ae34013219
classes: [control, patient]
read:
  join: [{path: park/demography_details.csv, by: id, only: pipeline, partial: true}]
  label: pd
  subject: Participant_ID
  site: pipeline
  require: [pd, f0m]
  exclude: [149Z100, 754Z58]
  covariates: [age, gender]
dropped:
  Filename: It names the recording, and its form differs between the studies.
  race: It is written in many forms, which differ between the studies.
  relbandpower0: &blank It is blank in far more of the controls' rows, so its blanks would give the label away.
  relbandpower1: *blank
  relbandpower2: *blank
  relbandpower3: *blank
