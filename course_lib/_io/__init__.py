"""Reading and writing tables and pages, and finding the package's own files."""
