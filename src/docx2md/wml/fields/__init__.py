"""Fields (§17.16): their structure, their codes, and the values of those that store none."""
