"""The two-level normal model of chapter 3 (big-picture) and chapter 5 (unequal-variances).

Begin with ``methods``. It leads to ``model`` (all that follows from one value of A), and then to
``plug_in`` or ``posterior``. ``reference`` is the whole default method in ten lines.

``grid`` and ``peaks`` only search over A. The rest serve other functions than ``shrink``.
"""
