"""The accuracy and cost of `series`. docs/series.md has the figures."""
