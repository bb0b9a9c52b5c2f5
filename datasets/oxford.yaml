title: Oxford Parkinson's Disease Detection
description: 22 voice measures from 195 sustained vowels, by 24 patients and 8 controls.
source: https://doi.org/10.24432/C59C74
licence: CC BY 4.0
citation: >-
  Little et al. (2007). Exploiting nonlinear recurrence and fractal scaling properties for voice disorder
  detection. BioMedical Engineering OnLine 6:23.
bibtex: |
  @article{little2007,
    author = {Little, M. A. and others},
    title = {Exploiting nonlinear recurrence and fractal scaling properties for voice disorder detection},
    journal = {BioMedical Engineering OnLine}, volume = {6}, pages = {23}, year = {2007}
  }
notes:
  - The file has 32 subject codes, though its description and the papers say 31 people.
  - Jitter:DDP is 3 × MDVP:RAP and Shimmer:DDA is 3 × Shimmer:APQ3, so the covariance is near-singular.
  - With 8 controls, more than 8 folds leave a test fold with one class.
  - The bundled table has the publisher's values and order; a subject column replaces the recording's name.
file: oxford.csv
classes: [control, patient]
read: {label: status, subject: subject}
