"""One module a command, imported only when that command runs.

`--help` imports them all, so each imports what is slow or optional inside its function.
"""
