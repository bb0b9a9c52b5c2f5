"""The sentences of the methods paragraph, by topic. Each says only what the records show."""
