"""What the user adds to a map. It refers to documents' keys and text, never to positions."""
