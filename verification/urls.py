from django.urls import path

from verification.views import (
    about,
    articles,
    checks,
    confidence,
    finding,
    papers,
    reports,
    story,
    versions,
)

app_name = "verification"
urlpatterns = [
    path("check/", checks.check, name="check"),
    path("check/<int:job_id>/", checks.fetching, name="fetching"),
    path("articles/", articles.articles, name="articles"),
    path("articles/<int:article_id>/", articles.article, name="article"),
    path("articles/<int:article_id>/again/", articles.try_again, name="try_again"),
    path("articles/<int:article_id>/all/", articles.check_all, name="check_all"),
    path("articles/<int:article_id>/about/", about.add_about, name="add_about"),
    path(
        "articles/<int:article_id>/about/<int:about_id>/", about.remove_about, name="remove_about"
    ),
    path("articles/<int:article_id>/public/", about.make_public, name="make_public"),
    path("articles/<int:article_id>/story/", story.check_story, name="check_story"),
    path("sentences/<int:sentence_id>/paper/", story.place_sentence, name="place_sentence"),
    path("articles/<int:article_id>/replaces/", versions.declare, name="declare_version"),
    path("sentences/<int:sentence_id>/claim/", articles.mark_claim, name="mark_claim"),
    path("citations/<int:citation_id>/abstract/", articles.add_abstract, name="add_abstract"),
    path("citations/<int:citation_id>/paper/", finding.find_paper, name="find_paper"),
    path("citations/<int:citation_id>/full-text/", papers.attach_paper, name="attach_paper"),
    path("sentences/<int:sentence_id>/links/<int:start>/", articles.check_link, name="check_link"),
    path("claims/<int:verdict_id>/", reports.claim, name="claim"),
    path("claims/<int:verdict_id>/accept/", reports.accept, name="accept"),
    path("claims/<int:verdict_id>/search/", articles.search_again, name="search_again"),
    path("report/", reports.report, name="report"),
    path("report/confidence/", confidence.confidence, name="confidence"),
    path("report/export.<slug:format_name>", reports.export_report, name="export_report"),
]
