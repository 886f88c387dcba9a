"""Parts that show what they are given. They know nothing of the window's state."""
