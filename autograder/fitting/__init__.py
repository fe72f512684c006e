"""Running the whole method on a table of one's own, with functions that are handed in."""
