"""Our typed IR: its nodes, builder, printer and verifier."""
