"""What every layer stands on: compiled kernels, sparse rows, packed strings and progress bars."""
