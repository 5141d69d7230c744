"""Every check of an argument. What passes is a plain array that a model can trust."""
