"""What a bundle's pipeline is made of: a few kinds of arithmetic, each with plain arrays.

These classes are format 1. A `kind` and its fields keep their meaning for good, whatever becomes of the
estimators that they were taken from: to change one, add another.
"""
