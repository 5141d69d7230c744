"""The random-intercept model, equation 11.4 (random-intercept). Begin with ``model``."""
