"""The grader's side: starting children, talking to them, and watching them."""
