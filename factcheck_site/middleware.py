from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from factcheck_site.views.health import healthz
from jobs.clearance import Clearance, clearance

Handler = Callable[[HttpRequest], HttpResponse]

HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=(), payment=(), usb=()",
}


def add_headers(get_response: Handler) -> Handler:
    """The protective headers that Django has no setting for."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        for name, value in HEADERS.items():
            response.setdefault(name, value)
        return response

    return middleware


def shut_way_out(get_response: Handler) -> Handler:
    """A view that asks an outside service must say what about."""
    return clearance(Clearance.UNDECLARED)(get_response)


def answer_probes(get_response: Handler) -> Handler:
    """A probe comes by plain HTTP to a bare address, which any route would redirect or refuse."""

    def middleware(request: HttpRequest) -> HttpResponse:
        return healthz(request) if request.path_info == "/healthz" else get_response(request)

    return middleware


def explain_form_addresses(get_response: Handler) -> Handler:
    """Signing in again leads back to the address of a button, which Django would leave blank."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 405 or request.method != "GET" or response.content:
            return response
        context = {
            "heading": "Nothing was done",
            "explanation": "This address belongs to a button. Go back, reload, and press it again.",
        }
        page = render(request, "site/not_done.html", context, status=405)
        page["Allow"] = response["Allow"]
        return page

    return middleware
