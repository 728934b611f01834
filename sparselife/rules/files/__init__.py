"""Golly's rule files: finding one by its name, and turning its table or tree into Transitions.

The format is specified at https://golly.sourceforge.io/Help/formats.html#rule.
"""
