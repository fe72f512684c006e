"""Reads a derivation in LaTeX and tests each step on random data."""
