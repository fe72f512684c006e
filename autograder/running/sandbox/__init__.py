"""Running other people's code in child processes that are limited and confined."""
