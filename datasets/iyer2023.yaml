title: Voice Samples for Patients with Parkinson's Disease and Healthy Controls
description: One sustained /a/ each, recorded by telephone at 8 kHz, from 40 patients and 41 controls.
source: https://doi.org/10.6084/m9.figshare.23849127.v1
licence: CC BY 4.0
citation: >-
  Iyer et al. (2023). A machine learning method to process voice samples for identification of Parkinson's
  disease. Scientific Reports 13:20615.
bibtex: |
  @article{iyer2023,
    author = {Iyer, A. and others},
    title = {A machine learning method to process voice samples for identification of {Parkinson's} disease},
    journal = {Scientific Reports}, volume = {13}, pages = {20615}, year = {2023}
  }
notes:
  - The controls are about 19 years younger than the patients, so age alone tells most of them apart.
  - Only patients' ages have decimals in the publisher's table, so all are rounded down.
  - The features are pdbench's own measures of the recordings, and need the audio extra.
file: iyer2023/Demographics_age_sex.xlsx
download:
  url: https://ndownloader.figshare.com/files/41836707
  sha256: af622ccbd8b8051f19326688ad4138c4c72983f4b21aaae3ca58f6e1566a7305
recordings:
  iyer2023/PD_AH.zip:
    url: https://ndownloader.figshare.com/files/41836710
    sha256: 6f5f351d2fa1b0741a1619aff63723f769d07911ad4be8b6164de29acb3999a2
  iyer2023/HC_AH.zip:
    url: https://ndownloader.figshare.com/files/41836713
    sha256: 268ade90f609d51d0e083ad717dbca72fc0f8aeee18ba7b7e61ff92c3eccc9b7
floored: [Age]
classes: [control, patient]
read:
  sheet: Parselmouth
  file_column: Sample ID
  subject: Sample ID
  label: Label
  positive: PwPD
  covariates: [Age, Sex]
