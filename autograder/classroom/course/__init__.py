"""An nbgrader course. Only `gradebook` and `configuration` load nbgrader, which is slow."""
