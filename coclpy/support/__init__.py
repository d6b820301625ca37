"""What any part may use: errors, files, processes and the cache."""
