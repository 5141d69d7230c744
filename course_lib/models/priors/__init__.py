"""Priors learned from the data: chapter 10 (learning-the-prior). Begin with ``smooth``."""
