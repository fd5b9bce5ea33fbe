"""What moved, since when and where."""
