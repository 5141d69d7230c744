"""Ridge regression and covariance matrices: chapter 11 (shrinkage-everywhere)."""
