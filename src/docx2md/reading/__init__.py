"""What every view starts from: a file's stories, and their structure."""
