"""One module for each chapter, named after it, with its exercises in ``EXERCISES``."""
