title: Parkinson Speech with Multiple Types of Sound Recordings
description: 26 voice measures from 26 recordings each, by 20 patients and 20 controls.
source: https://doi.org/10.24432/C5NC8M
licence: CC BY 4.0
citation: >-
  Erdogdu Sakar et al. (2013). Collection and analysis of a Parkinson speech dataset with multiple types of
  sound recordings. IEEE Journal of Biomedical and Health Informatics 17(4):828.
bibtex: |
  @article{sakar2013,
    author = {Erdogdu Sakar, B. and others},
    title = {Collection and analysis of a {Parkinson} speech dataset with multiple types of sound recordings},
    journal = {IEEE Journal of Biomedical and Health Informatics}, volume = {17}, number = {4},
    pages = {828}, year = {2013}
  }
notes:
  - A subject's rows are different tasks (3 vowels, 10 numbers, 4 sentences and 9 words). One model learns from all, unless a recipe names `tasks`.
  - The subject's number gives the label away; no model sees it.
  - The file has no header, so the column names are pdbench's.
file: sakar2013/train_data.txt
download:
  url: https://archive.ics.uci.edu/static/public/301/parkinson+speech+dataset+with+multiple+types+of+sound+recordings.zip
  sha256: eb1cec4315f2b35b89aed015ee867eefa60d7b71aa333fb694b377f54137b84c
classes: [control, patient]
tasks: {vowel: 3, number: 10, sentence: 4, word: 9}
read:
  task: task
  label: class
  subject: subject
  columns: [
    subject,
    jitter_local, jitter_local_absolute, jitter_rap, jitter_ppq5, jitter_ddp,
    shimmer_local, shimmer_local_db, shimmer_apq3, shimmer_apq5, shimmer_apq11, shimmer_dda,
    autocorrelation, noise_to_harmonics, harmonics_to_noise,
    pitch_median, pitch_mean, pitch_sd, pitch_min, pitch_max,
    pulses, periods, period_mean, period_sd,
    unvoiced_fraction, voice_breaks, voice_breaks_degree,
    UPDRS, class]
dropped:
  UPDRS: This clinical rating gives the label away, as it is 1 for every control and at least 5 for every patient.
