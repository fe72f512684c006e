"""Calling a function under limits, and turning whatever happens into an outcome."""
