"""Turns a USD stage or a MaterialX file into a scene of smear's. smear runs it in a process of its own."""
