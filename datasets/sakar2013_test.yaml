title: Parkinson Speech with Multiple Types of Sound Recordings, test file
description: The measures of sakar2013 from 6 sustained vowels each, by 28 other patients and no controls.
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
  - With no controls it gives a sensitivity and no AUC, and serves only as a recipe's test.
  - The file reuses the training file's subject numbers for other people, so the ids here begin with test-.
file: sakar2013/test_data.txt
download:
  url: https://archive.ics.uci.edu/static/public/301/parkinson+speech+dataset+with+multiple+types+of+sound+recordings.zip
  sha256: bd358e986f4fdef4d0d8486cce2c6a24157a1bcd27195de868a86a08f18db015
classes: [control, patient]
tasks: {vowel: 6}
read:
  task: task
  label: class
  subject: subject
  subject_prefix: test-
  columns: [
    subject,
    jitter_local, jitter_local_absolute, jitter_rap, jitter_ppq5, jitter_ddp,
    shimmer_local, shimmer_local_db, shimmer_apq3, shimmer_apq5, shimmer_apq11, shimmer_dda,
    autocorrelation, noise_to_harmonics, harmonics_to_noise,
    pitch_median, pitch_mean, pitch_sd, pitch_min, pitch_max,
    pulses, periods, period_mean, period_sd,
    unvoiced_fraction, voice_breaks, voice_breaks_degree,
    class]
