"""Judging many students at once, in worker processes."""
