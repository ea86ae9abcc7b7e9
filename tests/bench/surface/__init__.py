"""Every command through each of its interfaces."""
