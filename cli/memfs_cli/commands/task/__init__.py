"""Tasks."""

GROUP = "Write"
ABOUT = "Tasks are the project's open work, which agents see when they start.\n"
