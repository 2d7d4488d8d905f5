from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from corpus.access import ProjectRequest, project_view, projects_for, role_of
from corpus.mail import has_mail
from corpus.models import Invitation, Project, Role
from corpus.team import invitations
from corpus.team.forms import InvitationForm, ProjectForm, RoleForm, SignUpForm
from corpus.team.members import change_role, remove_member
from jobs.errors import UserError


@never_cache
@project_view(Role.ADMIN)
def members(request: ProjectRequest) -> HttpResponse:
    form, made = InvitationForm(request.POST or None, initial={"days": 7}), None
    if not has_mail():
        del form.fields["email"]
    if form.is_valid():
        # No redirect follows, as that would mean storing the token somewhere.
        made = invitations.make_link(request, request.project, request.user, **form.cleaned_data)
    team = request.project.memberships.select_related("user")
    waiting = Invitation.objects.usable().filter(project=request.project)
    context = {
        "memberships": team.order_by(Lower("user__username")),
        "invitations": waiting.select_related("created_by").order_by("-pk"),
        "roles": Role.choices,
        "form": form,
        "link": made and made.link,
        "made": made,
    }
    return render(request, "team/members.html", context)


@project_view(Role.ADMIN)
@require_POST
def set_role(request: ProjectRequest, member_id: int) -> HttpResponse:
    membership = get_object_or_404(request.project.memberships, pk=member_id)
    form = RoleForm(request.POST)
    with _errors_as_messages(request):
        if not form.is_valid():
            raise UserError("Choose a role: annotator, reviewer or admin.")
        change_role(membership, form.cleaned_data["role"], seen=request.POST.get("seen"))
        messages.success(request, f"The role of {membership.user} is now {membership.role}.")
    return _back_to_team(request)


@project_view(Role.ADMIN)
def remove(request: ProjectRequest, member_id: int) -> HttpResponse:
    membership = get_object_or_404(request.project.memberships, pk=member_id)
    if request.method != "POST":
        return render(request, "team/remove.html", {"member": membership.user})
    with _errors_as_messages(request):
        remove_member(membership)
        messages.success(request, f"{membership.user} was removed. Their answers are kept.")
    return _back_to_team(request)


@project_view(Role.ADMIN)
@require_POST
def revoke(request: ProjectRequest, invitation_id: int) -> HttpResponse:
    with _errors_as_messages(request):
        invitations.revoke(get_object_or_404(request.project.invitations, pk=invitation_id))
        messages.success(request, "That link no longer works.")
    return _back_to_team(request)


@project_view(Role.ADMIN)
def settings(request: ProjectRequest) -> HttpResponse:
    # A form changes its instance even when it is invalid, and the page's frame shows the project.
    form = ProjectForm(request.POST or None, instance=Project.objects.get(pk=request.project.pk))
    if form.is_valid():
        form.save()
        messages.success(request, "The settings are saved.")
        return redirect("team:settings", request.project.slug)
    return render(request, "team/settings.html", {"form": form})


@login_not_required
@sensitive_post_parameters()
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find_invitation(token)
    if invitation is None:
        problem = "No invitation has this address. Check that the whole link was copied."
        return render(request, "team/unusable.html", {"problem": problem}, status=404)
    project = invitation.project
    if request.user.is_authenticated and project.memberships.filter(user=request.user).exists():
        messages.info(request, f"You are a member of “{project}” already.")
        return redirect(project)
    try:
        invitations.check_usable(invitation)
    except UserError as error:
        return render(request, "team/unusable.html", {"problem": error}, status=410)

    form = SignUpForm(request.POST or None)
    if request.method == "POST":
        with _errors_as_messages(request):
            if isinstance(request.user, User):
                invitations.accept(invitation, request.user)
                return redirect(project)
            if form.is_valid():
                user = invitations.sign_up(invitation, form)
                login(request, user, backend="django.contrib.auth.backends.ModelBackend")
                return redirect(project)
    return render(request, "team/join.html", {"invitation": invitation, "form": form})


@contextmanager
def _errors_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))


def _back_to_team(request: ProjectRequest) -> HttpResponse:
    """Or home, for an admin who has just stepped down."""
    is_member = projects_for(request.user).filter(pk=request.project.pk).exists()
    if is_member and role_of(request.user, request.project) == Role.ADMIN:
        return redirect("team:members", request.project.slug)
    return redirect("home")
