"""The Python side of %%python. The kernel sends these modules down a pipe, so nothing is installed."""
