"""Running a failed function again, instrumented, to find the line of an accident."""
