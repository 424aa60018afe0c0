"""What `batch` and `compare` write and print."""
