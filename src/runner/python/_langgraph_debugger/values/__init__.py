"""Python values in the JSON form of src/protocol/values.ts."""
