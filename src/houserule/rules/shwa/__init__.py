"""The Shwa: a post-nuclear campaign."""
