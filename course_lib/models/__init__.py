"""The statistics: arrays in, arrays out.

Start with ``formulas``, and then ``normal.methods``, which is what ``shrink`` runs. Each other
folder says which chapter it serves, and where to begin. A module whose name starts with an
underscore holds numerical methods and no statistics, and can be skipped.

Groups lie along an array's last axis. Before it comes an axis for separate data sets. Where
several values of A are tried at once, they take one more axis, in front.
"""
