"""Scoring the open map, and comparing the algorithms."""
