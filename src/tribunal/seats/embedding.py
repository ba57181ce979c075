"""How close two texts are in meaning, by a local model or an OpenAI-compatible endpoint."""

import importlib.util
from collections.abc import Callable

import msgspec

from tribunal import extras
from tribunal.errors import BadInput, Incomplete
from tribunal.seats.service import Service, address, key_in

_PIECE = 500  # Characters, as is the stretch.
_STRETCH = 1000
_BATCH = 32


class Embeddings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    model: str = "Xenova/all-MiniLM-L6-v2"
    url: str | None = None
    key_env: str | None = None


class _Vector(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class _Vectors(msgspec.Struct):
    data: list[_Vector]


def prepare(settings: Embeddings, say: Callable[[str], None]) -> None:
    """Download and try the model, or check the endpoint's settings. Raises BadInput."""
    extras.require("draft", "comparing drafts")
    if settings.url:
        _service(settings.url, settings.key_env)
    elif not importlib.util.find_spec("onnxruntime"):
        raise BadInput(
            "comparing drafts needs onnxruntime, which is not made for every Python and system. "
            "Install it, use Python 3.13, or give an embeddings endpoint in the config."
        )
    else:
        from tribunal.seats.encoder import Encoder

        Encoder(settings.model, say)


async def cosine(before: str, after: str, settings: Embeddings) -> float:
    """The cosine where the texts differ most. It measures topic, and barely moves for an added "not".

    An average over a long text would wash out a rewritten paragraph, and fixed windows would all shift at one added
    word. So each sentence is scored by its nearest in the other text, and the worst stretch of either text counts.
    """
    import numpy as np

    old, new = _pieces(before), _pieces(after)
    if old == new or not (old and new):
        return float(old == new)
    row = {piece: at for at, piece in enumerate(dict.fromkeys(old + new))}
    try:
        embedded = await _embed(list(row), settings)
    except BadInput as error:
        raise Incomplete(str(error).removesuffix(".")) from None
    if len(embedded) != len(row) or len(set(map(len, embedded))) > 1 or not all(map(_has_direction, embedded)):
        raise Incomplete(f"the embedding model {settings.model} gave no usable vector for some text. Name another")
    vectors = np.array(embedded) / np.linalg.norm(embedded, axis=1, keepdims=True)
    cosines = vectors[[row[piece] for piece in old]] @ vectors[[row[piece] for piece in new]].T
    return min(1.0, _worst_stretch(old, cosines.max(1).tolist()), _worst_stretch(new, cosines.max(0).tolist()))


def _pieces(text: str) -> list[str]:
    from tribunal.evidence.passages import passages
    from tribunal.evidence.sentences import sentences

    unwrapped = (" ".join(text[start:end].split()) for start, end in sentences(text))
    return [passage.text for sentence in unwrapped for passage in passages("", sentence, _PIECE)]


def _has_direction(vector: list[float]) -> bool:
    return 0 < sum(part * part for part in vector) < float("inf")


def _worst_stretch(pieces: list[str], scores: list[float]) -> float:
    import numpy as np

    by_character = np.repeat(scores, [len(piece) for piece in pieces])
    width = min(_STRETCH, len(by_character))
    return float(np.convolve(by_character, np.ones(width), "valid").min() / width)


async def _embed(pieces: list[str], settings: Embeddings) -> list[list[float]]:
    if not settings.url:
        from asyncio import to_thread

        from tribunal.seats.encoder import Encoder

        encoder = await to_thread(Encoder, settings.model, lambda _: None)
        return [(await to_thread(encoder.embed, piece)).tolist() for piece in pieces]
    service, vectors = _service(settings.url, settings.key_env), []
    for at in range(0, len(pieces), _BATCH):
        answer = await service.ask({"model": settings.model, "input": pieces[at : at + _BATCH]}, _Vectors)
        vectors += [each.embedding for each in sorted(answer.data, key=lambda each: each.index)]
    return vectors


def _service(url: str, key_env: str | None) -> Service:
    if key_env and not key_in(key_env):
        raise BadInput("the embeddings endpoint needs a key. Set the variable that key_env names.")
    return Service("the embeddings endpoint", address(url, "/embeddings"), key_in(key_env))
