"""The hooks that hold and report a run."""
