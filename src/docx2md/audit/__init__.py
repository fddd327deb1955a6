"""What a file holds that a reader would not see, and an account of all its text."""
