"""Building a Gradescope autograder, and what runs inside it."""
