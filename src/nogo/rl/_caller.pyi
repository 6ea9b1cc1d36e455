from typing import final

@final
class Caller: ...
