"""Search services on a loopback server. Ask for the `server` fixture, and pass it in."""

import json

from ml.bm25 import keywords
from tests.support.replay import Response

BRAVE_KEY, GOOGLE_KEY = "brave-secret", "google-secret"


def as_json(body, status=200):
    return Response(json.dumps(body), status)


def set_up_services(server, settings):
    """Each service's path on the server is its name."""
    for name in ("wikipedia", "searxng", "brave", "google"):
        setattr(settings, f"{name.upper()}_URL", f"{server.url}/{name}")
    settings.BRAVE_API_KEY, settings.GOOGLE_API_KEY = BRAVE_KEY, GOOGLE_KEY
    settings.GOOGLE_ENGINE_ID = "engine"


def wikipedia_with(pages):
    """Answers as MediaWiki does, from extracts by title. A search needs every word, unless OR."""

    def answer(request):
        if title := request.query.get("titles"):
            return as_json({"query": {"pages": {"1": {"title": title, "extract": pages[title]}}}})
        query = request.query["srsearch"]
        enough, words = any if " OR " in query else all, keywords(query)
        found = [t for t, text in pages.items() if enough(w in keywords(text) for w in words)]
        return as_json({"query": {"search": [{"title": title} for title in found]}})

    return answer


def web_results(service, snippets):
    """A reply of that search engine, from snippets by URL."""
    link, text = {"searxng": ("url", "content"), "brave": ("url", "description")}.get(
        service, ("link", "snippet")
    )
    results = [{link: url, "title": "A page", text: words} for url, words in snippets.items()]
    shapes = {"searxng": {"results": results}, "brave": {"web": {"results": results}}}
    return as_json(shapes.get(service, {"items": results}))
