"""Facts about a function. Nothing here changes the IR."""
