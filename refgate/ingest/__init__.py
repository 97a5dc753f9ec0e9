"""From the bytes of a PDF to drafts: read, lay out, find the series, assemble."""
