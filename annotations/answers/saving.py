from django.utils import timezone

from annotations.answers.content import Content
from annotations.models import Answer, AnswerRevision


def revise(answer: Answer, content: Content, comment: str) -> AnswerRevision:
    """Give an answer new content, and return its old self. The caller saves both."""
    earlier = AnswerRevision(
        answer=answer,
        revision=answer.revision,
        content=answer.content,
        comment=answer.comment,
        written_at=answer.updated_at,
    )
    answer.content, answer.comment = content, comment
    answer.revision += 1
    answer.updated_at = timezone.now()
    return earlier
