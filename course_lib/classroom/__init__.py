"""Student notebooks, assignments and grading."""
