"""From an assignment's source to its answer key and the files that learners get."""
