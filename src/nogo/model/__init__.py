"""The learned evaluation. docs/model.md describes it."""

__all__: list[str] = []
