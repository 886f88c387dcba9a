"""The panels that hold a chart."""
