"""The learned evaluation. docs/model.md describes it."""
