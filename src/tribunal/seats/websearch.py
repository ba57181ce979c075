"""Search the web through Tavily or Serper, under the user's key. No result's address is ever fetched."""

import re
from typing import Literal

import msgspec

from tribunal.errors import BadInput
from tribunal.records.value import Value
from tribunal.seats.service import Service, address, key_in

Provider = Literal["tavily", "serper"]

# Tavily is first because it sends whole pages, where Serper sends a line or two of each.
_KEY_ENVS: dict[Provider, str] = {"tavily": "TAVILY_API_KEY", "serper": "SERPER_API_KEY"}
_URLS: dict[Provider, str] = {"tavily": "https://api.tavily.com", "serper": "https://google.serper.dev"}
_QUERY_CHARACTERS = 400  # Tavily refuses more.


class Search(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    provider: Provider | None = None
    key_env: str | None = None
    url: str | None = None


class Page(Value, frozen=True):
    url: str
    title: str
    text: str


class _TavilyResult(msgspec.Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    raw_content: str | None = None


class _Tavily(msgspec.Struct):
    results: list[_TavilyResult]


class _SerperResult(msgspec.Struct):
    link: str | None = None
    title: str | None = None
    snippet: str | None = None


class _Serper(msgspec.Struct, rename="camel"):
    organic: list[_SerperResult] | None = None
    search_parameters: object = None

    def __post_init__(self) -> None:
        if self.organic is None and self.search_parameters is None:
            raise ValueError("it holds no search")


def check(settings: Search) -> str:
    """The provider's name. Raises BadInput if a search could not be sent."""
    return _service(settings).name


async def search(query: str, settings: Search) -> list[Page]:
    service = _service(settings)
    if not (query := " ".join(query.split())[:_QUERY_CHARACTERS]):
        return []
    if service.name == "tavily":
        tavily = await service.ask({"query": query, "max_results": 5, "include_raw_content": "text"}, _Tavily)
        found = [(each.url, each.title, each.raw_content or each.content) for each in tavily.results]
    else:
        serper = await service.ask({"q": query, "num": 10}, _Serper)
        found = [(each.link, each.title, each.snippet) for each in serper.organic or []]
    return [Page(url, title or url, text) for url, title, text in found if url and text and _is_on_the_web(url)]


def _service(settings: Search) -> Service:
    if not settings.provider and (settings.key_env or settings.url):
        raise BadInput("web search has a key_env or a url, so it needs a provider too: tavily or serper.")
    provider = settings.provider or next((name for name, variable in _KEY_ENVS.items() if key_in(variable)), None)
    if not provider:
        raise BadInput(f"web search needs a key. Set {' or '.join(_KEY_ENVS.values())}.")
    if not (key := key_in(settings.key_env or _KEY_ENVS[provider])):
        # What key_env holds is not repeated: it may be the key itself, pasted there by mistake.
        variable = "the variable that key_env names" if settings.key_env else _KEY_ENVS[provider]
        raise BadInput(f"web search through {provider} needs a key. Set {variable}.")
    url = address(settings.url or _URLS[provider], "/search")
    return Service(provider, url, key, "X-Api-Key" if provider == "serper" else None)


def _is_on_the_web(url: str) -> bool:
    return url.isprintable() and bool(re.fullmatch(r"https?://[^\s/]\S*", url, re.I))
