"""Checking one's own work."""
