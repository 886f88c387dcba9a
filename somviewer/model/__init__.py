"""Documents to a trained model, which never changes."""
