"""The static site for people: what agents believe, and what needs attention."""
