"""The one error that bad input raises."""


class CompanionError(Exception):
    """An input that cannot be used. `code` is for programs, `message` for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return self.message
