"""Deciding whether an answer is right and, if not, why. No input or output happens here."""
