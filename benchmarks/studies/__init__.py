"""The statistics of real studies, on cohorts whose truth is known: scores, several classes, cases, confounds."""
