"""The parts of `lower_reports`: printf's formats, its arguments, and the records that hold them."""
