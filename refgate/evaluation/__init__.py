"""What people have decided becomes fixtures, on which the pipeline is run afresh."""
