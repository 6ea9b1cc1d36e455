__all__: list[str] = []
__pyx_capi__: dict[str, object]
