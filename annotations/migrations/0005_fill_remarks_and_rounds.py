from django.db import migrations


def keep_rounds_open(apps, schema_editor):
    """A project that had a round keeps it, on the items that it was made of."""
    items, round_item = (apps.get_model("annotations", name) for name in ("Item", "RoundItem"))
    for project in apps.get_model("corpus", "Project").objects.exclude(pass_percent=None):
        gold = items.objects.filter(project=project, is_gold=True, state="settled").order_by("pk")
        round_item.objects.bulk_create(round_item(project=project, item=it) for it in gold[:20])


def gather_remarks(apps, schema_editor):
    lease, answer, item, remark = (
        apps.get_model("annotations", name) for name in ("Lease", "Answer", "Item", "Remark")
    )
    in_rounds = answer.objects.filter(kind="qualification", user__isnull=False).exclude(comment="")
    skips = lease.objects.filter(state="skipped").exclude(comment="")
    remark.objects.bulk_create(
        remark(item_id=item_id, user_id=user_id, occasion=occasion, text=text)
        for occasion, rows in (("skip", skips), ("round", in_rounds))
        for item_id, user_id, text in rows.values_list("item", "user", "comment")
    )
    item.objects.filter(pk__in=in_rounds.values("item")).update(has_comment=True)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0004_remarks_and_rounds")]

    operations = [
        migrations.RunPython(keep_rounds_open, migrations.RunPython.noop),
        migrations.RunPython(gather_remarks, migrations.RunPython.noop),
    ]
