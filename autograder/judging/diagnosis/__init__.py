"""Working out why an answer is wrong. Where the evidence allows two causes, it names none.

`explain` is the way in, and holds the order in which the other modules are asked.
"""
