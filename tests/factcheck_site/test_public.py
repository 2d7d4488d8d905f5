from factcheck_site import public


def test_the_public_names_suffice_to_store_an_article_and_export_it(owner):
    project = public.create_project("Scripts", owner)
    text = "Oats ease cramp, [a trial](https://doi.org/10.5555/oats) found."
    public.store_article(project, public.read_article(text))
    exported = public.export(public.find_project("Scripts"), "sentences", "jsonl")
    assert b"https://doi.org/10.5555/oats" in b"".join(exported.chunks)
