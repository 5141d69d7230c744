def pytest_collectstart(collector):
    """Have nbval compare text alone, which is all that the notebooks store."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
