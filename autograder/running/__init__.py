"""Reading a learner's files and running the functions in them."""
