"""The scikit-learn estimators, one a file. Import them from `limo`."""
