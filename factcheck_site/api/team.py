from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Invitation, Membership, Role
from corpus.team import invitations
from corpus.team.forms import InvitationForm
from corpus.team.members import change_role, remove_member
from factcheck_site.api.base import ProjectEndpoint
from factcheck_site.api.fields import Serializer, serializer_of, valid

InviteSerializer = serializer_of("Invite", InvitationForm.base_fields)


class MemberSerializer(serializers.ModelSerializer[Membership]):
    username = serializers.CharField(source="user.username", read_only=True)
    is_active = serializers.BooleanField(source="user.is_active", read_only=True)

    class Meta:
        model = Membership
        fields = ["id", "username", "role", "is_active", "created_at"]


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    created_by = serializers.CharField()

    class Meta:
        model = Invitation
        fields = ["id", "role", "note", "created_by", "created_at", "expires_at"]


class NewInvitationSerializer(Serializer):
    invitation = InvitationSerializer()
    link = serializers.CharField(help_text="It lets one person in, and is shown only this once.")
    is_mailed = serializers.BooleanField()
    mail_error = serializers.CharField(help_text="Why it did not go to the `email` given.")


class Members(mixins.ListModelMixin, ProjectEndpoint):
    """The project's team. People join it by invitation."""

    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return self.project.memberships.select_related("user").order_by("pk")

    def partial_update(self, request: Request, slug: str, pk: int) -> Response:
        """Change a member's role. A project never loses its last admin."""
        member = self.get_object()
        change_role(member, Role(self.body(MemberSerializer).get("role", member.role)))
        return self.show(member)

    def destroy(self, request: Request, slug: str, pk: int) -> Response:
        """Remove a member. Their answers are kept."""
        remove_member(self.get_object())
        return Response(status=204)


class Invitations(mixins.ListModelMixin, ProjectEndpoint):
    """The invitation links that can still be used."""

    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        ours = Invitation.objects.filter(project=self.project).select_related("created_by")
        return ours.usable().order_by("-pk") if self.action == "list" else ours

    @extend_schema(request=InviteSerializer, responses={201: NewInvitationSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Make a link that lets one person join, and mail it if there is an `email`."""
        form = valid(InvitationForm(self.body(InviteSerializer)))
        made = invitations.make_link(request, self.project, self.user, **form.cleaned_data)
        return Response(NewInvitationSerializer(made).data, 201)

    def destroy(self, request: Request, slug: str, pk: int) -> Response:
        """Revoke a link."""
        invitations.revoke(self.get_object())
        return Response(status=204)
