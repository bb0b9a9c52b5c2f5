"""Every way of the battery, by name."""

from benchmarks.null import cohorts, labels

NULL = cohorts.NULL | labels.NULL
SOUND = cohorts.SOUND | labels.SOUND
