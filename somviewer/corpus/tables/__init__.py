"""Rows and records to documents, whatever kind of file they came from."""
