PATTERN_OF_GRADE: tuple[int, ...]
__pyx_capi__: dict[str, object]
