"""Drives the workbench in a browser, as a person would."""

from django.urls import reverse
from playwright.sync_api import expect


class Workbench:
    def __init__(self, page, project):
        self.page, self.project = page, project

    def open(self, route="annotate", *args, query=None):
        url = reverse(f"workbench:{route}", args=[self.project.slug, *args], query=query)
        self.page.goto(url)
        return self

    def shows(self, item):
        expect(self.page.locator("#stage")).to_have_attribute("data-item", str(item.pk))
        return self

    def press(self, keys):
        """Keys by their Playwright names, with spaces between."""
        for key in keys.split():
            self.page.keyboard.press(key)
        return self

    def word(self, text):
        return self.page.locator(f"[data-word]:text-is('{text}')").first

    def drag(self, source, target):
        """From one word, or any locator, to another word."""
        (self.word(source) if isinstance(source, str) else source).hover()
        self.page.mouse.down()
        self.word(target).hover()
        self.page.mouse.up()
        return self

    def has_claims(self, *texts):
        expect(self.page.locator(".claim-text span")).to_have_text(list(texts))
        return self

    def says(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()
        return self

    def is_saved(self):
        expect(self.page.locator("#save-state")).to_have_text("Saved")
        return self

    def submit(self):
        return self.press("Enter").is_saved()
