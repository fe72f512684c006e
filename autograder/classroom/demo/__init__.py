"""The synthetic class that `autograder demo` grades."""
