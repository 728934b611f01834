"""Where the pickles of earlier releases look for a Picture."""

from sparselife.views.notebook import Picture

__all__ = ["Picture"]
