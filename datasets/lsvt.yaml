title: LSVT Voice Rehabilitation
description: 310 voice measures from nine sustained /a/ vowels each by 14 patients, which experts rated acceptable or not.
source: https://archive.ics.uci.edu/dataset/282/lsvt+voice+rehabilitation
licence: CC BY 4.0
citation: >-
  Tsanas et al. (2014). Objective automatic assessment of rehabilitative speech treatment in Parkinson's disease.
  IEEE Transactions on Neural Systems and Rehabilitation Engineering 22(1):181.
bibtex: |
  @article{tsanas2014,
    author = {Tsanas, A. and others},
    title = {Objective automatic assessment of rehabilitative speech treatment in {Parkinson's} disease},
    journal = {IEEE Transactions on Neural Systems and Rehabilitation Engineering}, volume = {22}, number = {1},
    pages = {181}, year = {2014}
  }
notes:
  - The label belongs to the phonation. All 14 subjects are patients, each with 3 acceptable and 6 unacceptable ones.
  - Each patient's phonations are in the same order, so a row's place gives its label away; no model sees it.
  - The workbook's three sheets are matched line by line.
file: lsvt/LSVT_voice_rehabilitation.xlsx
download:
  url: https://archive.ics.uci.edu/static/public/282/lsvt+voice+rehabilitation.zip
  sha256: 48bd2259bae3c2163fc684893923b3b14684c26d3d4ac955296aff72295ee755
classes: [acceptable, unacceptable]
read:
  sheet: Data
  join:
    - {sheet: Binary response, by: row}
    - {sheet: Subject demographics, by: row}
  label: Binary class 1=acceptable, 2=unacceptable
  positive: 2
  subject: Subject_index
  case: none
  covariates: [Age, "Gender, 0->Male, 1->Female"]
