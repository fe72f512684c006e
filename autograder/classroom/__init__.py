"""Grading many submissions, and moving them in and out of other systems."""
