"""Every way of the battery, by name."""

from benchmarks.null import cohorts, labels, tasks

NULL = cohorts.NULL | labels.NULL | tasks.NULL
SOUND = cohorts.SOUND | labels.SOUND | tasks.SOUND
