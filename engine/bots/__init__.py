"""Players that the host works, with the same orders as anybody else."""
