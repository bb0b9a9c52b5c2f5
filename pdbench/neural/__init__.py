"""Keras layers and the one trainer. They need only NumPy, Keras and a backend.

`plan`, `graph` and `batches` do not import Keras, so that estimators can use them at no cost.
"""
