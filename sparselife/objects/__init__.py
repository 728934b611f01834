"""Finding periods and objects among bare cells, for Pattern's methods and for analysis."""
