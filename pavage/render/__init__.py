"""Terminal text, pictures and HTML pages."""
