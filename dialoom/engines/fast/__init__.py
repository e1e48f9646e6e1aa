"""The fast engine: linear models propose labels, and boosted trees rank the proposals."""
