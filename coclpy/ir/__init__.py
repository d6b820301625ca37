"""Our typed IR: its nodes, parser, printer and verifier."""
