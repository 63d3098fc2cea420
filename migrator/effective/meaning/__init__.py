"""What values come to once their Jinja is expanded, in a form that can be compared even where it is not known."""
