"""Taking in what a class handed in: files, folders and LMS downloads."""
