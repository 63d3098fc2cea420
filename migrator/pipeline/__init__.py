"""From the input options to finished plans, for the command line and the bot alike."""
