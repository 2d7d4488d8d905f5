from django.forms import modelform_factory
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.permissions import DjangoModelPermissions
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import ResearchDomain
from factcheck_site.api.base import Endpoint
from factcheck_site.api.fields import Serializer, valid

DomainForm = modelform_factory(ResearchDomain, fields=["name"])


class AsInDjangoAdmin(DjangoModelPermissions):
    message = "Only the site's admin may see or change this list."
    perms_map = {
        **DjangoModelPermissions.perms_map,
        **{method: ["%(app_label)s.view_%(model_name)s"] for method in ("GET", "HEAD", "OPTIONS")},
    }


class SiteAdminEndpoint(Endpoint):
    permission_classes = [AsInDjangoAdmin]

    def who_may(self) -> str:
        return "Needs the site's admin."


class ResearchDomainSerializer(serializers.ModelSerializer[ResearchDomain]):
    class Meta:
        model = ResearchDomain
        fields = ["id", "name"]


class DomainSearchSerializer(Serializer):
    q = serializers.CharField(default="", help_text="Part of the name.")


class ResearchDomains(mixins.DestroyModelMixin, SiteAdminEndpoint):
    """Sites whose pages count as research although their URLs hold no identifier."""

    queryset = ResearchDomain.objects.all()
    serializer_class = ResearchDomainSerializer

    @extend_schema(parameters=[DomainSearchSerializer])
    def list(self, request: Request) -> Response:
        text = self.query(DomainSearchSerializer)["q"]
        return self.show_page(self.get_queryset().filter(name__icontains=text))

    def create(self, request: Request) -> Response:
        return self.show(valid(DomainForm(self.body(ResearchDomainSerializer))).save(), 201)
