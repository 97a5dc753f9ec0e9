"""Series in running text: marks, the runs that they count in, their tree, and verdicts."""
