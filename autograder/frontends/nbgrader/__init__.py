"""What a course's nbgrader_config.py plugs into nbgrader, one module for each of its commands."""
