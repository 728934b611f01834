"""Pictures of plain cells and Shades: text, SVG, PNG, GIF and charts."""
