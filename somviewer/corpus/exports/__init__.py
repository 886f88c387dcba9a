"""The layouts in which databases and messengers write many documents into one file."""
