"""Documents and arrays in SQLite, read as they are needed."""
