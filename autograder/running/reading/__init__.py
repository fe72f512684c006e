"""Finding the exercise functions in whatever a learner handed in, without running it."""
