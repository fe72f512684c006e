"""Records and file handling that every other layer shares."""
