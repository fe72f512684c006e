"""Finding the exercise functions in whatever a learner handed in, without running it.

files -> documents -> modules -> answers -> slicing -> building -> versions

`submission.read` takes a submission through those steps, from its bytes to its `Program`s.
"""
