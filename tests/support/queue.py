from annotations.models import Item
from annotations.queue.presenting import present_queue


def next_items(project, user, kinds=(None,), count=1):
    [kind] = kinds
    ids = present_queue(project, user, kind, count)["in_hand"]
    return [Item.objects.get(pk=pk) for pk in ids]


def next_item(project, user, kinds=(None,)):
    return next(iter(next_items(project, user, kinds)), None)
