"""FOMO Kernel: a local review of trading habits. The public surface is the command line."""

__version__ = "2.0.0"
