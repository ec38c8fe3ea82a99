"""A trained method that is stored, and labels new rows: `limo train` and `limo predict`."""
