"""What a run keeps and publishes, alike for a results folder and for a course."""
