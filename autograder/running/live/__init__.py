"""Taking the functions from a running session, where `reading` takes them from files."""
