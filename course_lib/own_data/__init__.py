"""From a reader's own table to estimates, checks and a report. Start at ``analysis``."""
