"""The samplers of chapter 7 (full-bayes). Begin with ``gibbs``, and then ``extensions``."""
