"""What a function finds around it as it runs: its data files, silent displays, a context."""
