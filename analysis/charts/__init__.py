"""Charts, as PNG images with alt text."""
