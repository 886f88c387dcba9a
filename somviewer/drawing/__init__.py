"""How maps and plots look. The window and the exported figures both draw with this."""
