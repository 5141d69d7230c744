"""The beta-binomial and gamma-Poisson models of chapter 8 (counts). Begin with ``conjugate``."""
