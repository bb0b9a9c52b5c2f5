"""Tables of text in any medium, and files that never replace a user's own. Nothing here knows of results."""
