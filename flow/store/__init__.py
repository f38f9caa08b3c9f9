"""What we keep on disk. A write replaces a whole file or changes nothing."""
