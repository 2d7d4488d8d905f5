from django.conf import settings
from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotations.paging import page_of
from corpus.access import ProjectRequest, project_view
from corpus.mail import has_mail
from corpus.models import Article, Project, Role
from jobs.errors import UserError
from notifications import outbox, sending, webhooks
from notifications.forms import MailForm, WebhookForm
from notifications.models import Delivery
from notifications.notices import alerts_of, published_notice
from notifications.payloads import MOST_LISTED
from notifications.tasks import deliver

PER_PAGE = 20


@project_view(Role.REVIEWER)
def notices(request: ProjectRequest) -> HttpResponse:
    stories = Prefetch("articles", Article.objects.order_by("-pk")[:MOST_LISTED], "listed")
    alerts = alerts_of(Project.objects.filter(pk=request.project.pk)).prefetch_related(stories)
    page = page_of(alerts, PER_PAGE, request.GET.get("page"))
    context = {
        "page": page,
        "rows": [(alert, published_notice(alert.paper, alert.kind)) for alert in page],
        "has_mail": has_mail(),
        "is_offline": settings.OFFLINE,
    }
    return render(request, "notifications/notices.html", context)


@never_cache
@project_view(Role.ADMIN)
def channels(request: ProjectRequest) -> HttpResponse:
    project, secret = request.project, ""
    is_saving = request.method == "POST" and not request.POST.keys() & {"remove", "new_secret"}
    form = WebhookForm(request.POST if is_saving else None)
    if request.method == "POST" and (not is_saving or form.is_valid()):
        try:
            secret = _change_webhook(request, form)
        except UserError as error:
            messages.error(request, str(error))
        # A redirect would mean keeping a new secret in the session.
        if not secret:
            return redirect("notifications:channels", project.slug)
    webhook = webhooks.webhook_of(project)
    form.initial = {"url": webhook and webhook.url}
    deliveries = project.deliveries.select_related("user").order_by("-pk")
    if request.GET.get("show") == "failures":
        deliveries = deliveries.exclude(error="")
    context = {
        "form": form,
        "webhook": webhook,
        "seen": webhooks.version_of(webhook),
        "secret": secret,
        "has_mail": has_mail(),
        "readers": outbox.readers(project.pk, Delivery.Event.NOTICE).order_by("username"),
        "page": page_of(deliveries, PER_PAGE, request.GET.get("page")),
        "is_busy": (sending.due() | sending.under_way()).filter(project=project).exists(),
        "job": deliver.latest(),
    }
    return render(request, "notifications/channels.html", context)


def _change_webhook(request: ProjectRequest, form: WebhookForm) -> str:
    """Returns the secret, if there is a new one."""
    project, seen = request.project, request.POST.get("seen")
    if "new_secret" in request.POST:
        return webhooks.replace_secret(project, seen)
    if "remove" in request.POST:
        webhooks.remove(project, seen)
        messages.success(request, "The webhook is removed.")
        return ""
    secret = webhooks.set_address(project, form.cleaned_data["url"], seen)
    messages.success(request, "The webhook is saved. Send a test to try it.")
    return secret


@project_view(Role.ADMIN)
@require_POST
def send_test(request: ProjectRequest) -> HttpResponse:
    try:
        webhooks.add_test(request.project)
        deliver.enqueue()
    except UserError as error:
        messages.error(request, str(error))
    return redirect("notifications:channels", request.project.slug)


@project_view(Role.ADMIN)
@require_POST
def send_again(request: ProjectRequest, delivery_id: int) -> HttpResponse:
    try:
        sending.send_again(get_object_or_404(request.project.deliveries, pk=delivery_id))
        deliver.enqueue()
    except UserError as error:
        messages.error(request, str(error))
    return redirect("notifications:channels", request.project.slug)


@sensitive_post_parameters("password")
def mail(request: ProjectRequest) -> HttpResponse:
    form = MailForm(request)
    if form.is_valid():
        form.save()
        messages.success(request, "Your choices are saved.")
        return redirect("notifications:mail")
    return render(request, "notifications/mail.html", {"form": form, "has_mail": has_mail()})
