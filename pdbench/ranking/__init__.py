"""From stored results to rankings: which results share a table, their scores, and the verdict."""
