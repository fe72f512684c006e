"""Turning the sheet that an LMS exports into one that is ready to upload."""
