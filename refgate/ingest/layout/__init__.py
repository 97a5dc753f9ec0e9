"""From the words of each page to one stream of lines and tables."""
