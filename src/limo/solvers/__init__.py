"""Compiled kernels and optimisers. They take checked arrays and know nothing of estimators."""
