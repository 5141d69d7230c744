"""The statistics: arrays in, arrays out.

Read in this order: ``groups`` (the model), ``plug_in`` (estimate A, then treat it as known),
``likelihood`` (which values of A the data support) and ``posterior`` (average over them).
Those, with ``moments``, ``peaks``, ``roots`` and ``standard_normal``, give ``shrink`` its
estimates, and ``normal_population`` its overall mean and spread.

The other models start at ``conjugate`` (counts), ``random_intercept`` (raw rows), ``smooth_prior``
(a learned prior), ``gibbs`` (sampling) and ``alarms`` (checks).
"""
