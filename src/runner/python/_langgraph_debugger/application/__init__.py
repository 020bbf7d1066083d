"""The runner inside an application's own process."""
