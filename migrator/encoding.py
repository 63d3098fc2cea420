"""Text is UTF-8 with undecodable bytes kept as surrogates, so that it always turns back into the same bytes."""


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
