"""The themes table, one theme in its own words, and the themes over time."""
