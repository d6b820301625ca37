"""What the compiler hands to the runtime: the manifest, and its stored form."""
