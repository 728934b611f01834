"""Views of a running world: text, SVG, PNG, GIF, charts and arrays."""
