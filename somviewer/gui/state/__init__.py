"""What the window shows and how it changes. Panels read and change this, never each other."""
