"""What loaded code finds around it: copies of its data files, and displays that stay silent."""
