from django.urls import path

from annotations.workbench import annotating, reviewing

app_name = "workbench"
urlpatterns = [
    path("annotate/", annotating.workbench, name="annotate"),
    path("annotate/next/", annotating.next_tasks, name="next"),
    path("annotate/previous/", annotating.previous_task, name="previous"),
    path("annotate/unskip/", annotating.unskip, name="unskip"),
    path("annotate/<int:item_id>/", annotating.workbench, name="item"),
    path("annotate/<int:item_id>/open/", annotating.open_task, name="open"),
    path("annotate/<int:item_id>/draft/", annotating.draft, name="draft"),
    path("annotate/<int:item_id>/answer/", annotating.answer, name="answer"),
    path("annotate/<int:item_id>/skip/", annotating.skip, name="skip"),
    path("review/", reviewing.queue, name="review_queue"),
    path("review/round/", reviewing.open_round, name="open_round"),
    path("review/retake/<int:result_id>/", reviewing.retake, name="retake"),
    path("review/<int:item_id>/", reviewing.screen, name="review"),
    path("review/<int:item_id>/decide/", reviewing.decide, name="decide"),
    path("review/<int:item_id>/gold/", reviewing.gold, name="gold"),
    path("review/<int:item_id>/dismiss/", reviewing.dismiss, name="dismiss"),
]
