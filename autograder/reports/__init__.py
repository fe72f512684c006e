"""Showing results in a terminal, a notebook or a page."""
