"""What runs in the helper and in its children."""
