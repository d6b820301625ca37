"""The pass that turns printf and assert into records, and its parts."""
