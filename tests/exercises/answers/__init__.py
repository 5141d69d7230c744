"""Answers that a student might give, other than the solution and its known mistakes.

Each chapter's module has three tables, by exercise name:

RIGHT    the bodies of functions that solve the exercise in another way
WRONG    (old, new, name): an edit to the solution, and the mistake that it may fairly be told of
NUMBERS  (value, name): a number reached by a plausible wrong route, and the same

A name of "" means that no known mistake describes the answer, so none may be named.
"""
