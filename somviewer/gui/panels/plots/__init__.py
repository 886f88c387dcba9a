"""The two live plots."""
