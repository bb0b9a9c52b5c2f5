"""The null battery: cohorts with no signal in the voice, collected and filed in many ways."""
