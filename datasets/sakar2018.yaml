title: Parkinson's Disease Classification (Istanbul, 2018)
description: 752 voice measures from three sustained /a/ vowels each, by 188 patients and 64 controls.
source: https://doi.org/10.24432/C5MS4X
licence: CC BY 4.0
citation: >-
  Sakar et al. (2019). A comparative analysis of speech signal processing algorithms for Parkinson's disease
  classification and the use of the tunable Q-factor wavelet transform. Applied Soft Computing 74:255.
bibtex: |
  @article{sakar2019,
    author = {Sakar, C. O. and others},
    title = {A comparative analysis of speech signal processing algorithms for {Parkinson's} disease
             classification and the use of the tunable {Q}-factor wavelet transform},
    journal = {Applied Soft Computing}, volume = {74}, pages = {255}, year = {2019}
  }
notes:
  - Sex differs by class (gender 1 is male), with 107 men among 188 patients and 23 among 64 controls.
  - Subject 37 has one row twice. It stays, as it cannot cross a subject split.
file: sakar2018/pd_speech_features.csv
download:
  url: https://archive.ics.uci.edu/static/public/470/parkinson+s+disease+classification.zip
  sha256: 9495d1100beaa24005ea951d4b6588186091de4c21cc45009b027f38f699b8ab
classes: [control, patient]
read: {header: 2, label: class, subject: id, covariates: [gender]}
feature_sets:  # the families in the file's first header row
  baseline: [PPE, DFA, RPDE, '*Pulses', '*Jitter', '*Shimmer', '*Harmonicity']
  intensity: ['*Intensity']
  formants: [f1, f2, f3, f4]
  bandwidth: [b1, b2, b3, b4]
  vocal_fold: [GQ_*, GNE_*, VFER_*, IMF_*]
  mfcc: [mean_*, std_*]
  wavelet: [Ea, Ea2, Ed_*, Ed2_*, det_*, app_*]
  tqwt: [tqwt_*]
