"""Curves and statistics. Labels are used here to judge, never to rank."""
