"""From text to top-level statements, with the names that each binds and uses. No files here."""
