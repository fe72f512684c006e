"""What users call. Each front end is thin and holds no grading logic."""
