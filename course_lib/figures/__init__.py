"""What each chapter shows, in one module a chapter."""
