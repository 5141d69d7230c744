"""Every limit on what the library's functions take. Past one, they refuse at once."""

#: Values in one argument.
MAX_VALUES = 20_000_000
#: Covariates that set a target, or adjust rows of counts.
MAX_COVARIATES = 200
#: Values in a batch whose data sets are fitted one by one, and the number of those data sets.
MAX_ONE_BY_ONE, MAX_SETS = 100_000, 2_000
#: Groups in one ranking.
MAX_RANKED = 2_000_000

#: Columns in a table of raw rows, and its rows × columns².
MAX_COLUMNS, MAX_ROW_WORK = 2000, 10**10
#: Groups × (covariates + 2)² in a mixed model.
MAX_MIXED_WORK = 5_000_000
#: Curves or grid points in a learned prior, and groups times that number.
MAX_POINTS, MAX_CELLS = 4_000, 25_000_000
#: Values of θ that a sampler draws, sweeps in a chain, and degrees of freedom in a prior.
MAX_DRAWN, MAX_SWEEPS, MAX_DF = 50_000_000, 200_000, 1e9

# Beyond the rest, floats run out of digits.

#: How many of the smallest standard error the data may span.
MAX_SPAN = 1e30
#: How many standard errors from the median a value may lie, for a learned prior.
MAX_DISTANCE = 1e12
#: A count, and how many times the smallest exposure the largest may be.
MAX_COUNT, MAX_EXPOSURE_RATIO = 1e12, 1e15
#: The range of a column of raw rows.
MIN_RANGE, MAX_RANGE = 1e-75, 1e75
