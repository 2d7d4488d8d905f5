"""A form as a browser holds it: read from a page once, and sent later."""

from collections import defaultdict
from urllib.parse import urljoin

import lxml.html


class OpenForm:
    def __init__(self, client, url, holding):
        """The page's first POST form with `holding` as a field's name, or in its address."""
        page = lxml.html.fromstring(client.get(url).text)
        self.client, self.url, self.holding = client, url, holding
        self._read(page)

    def _read(self, page):
        wanted = '//form[@method="post"][.//*[@name=$part] or contains(@action, $part)]'
        form = page.xpath(wanted, part=self.holding)[0]
        self.url, self.fields = urljoin(self.url, form.action or ""), defaultdict(list)
        for name, value in form.form_values():
            self.fields[name].append(value)

    def send(self, **changes):
        """A form that comes back is the one that is sent next."""
        reply = self.client.post(self.url, self.fields | changes, follow=True)
        if not reply.redirect_chain and reply.status_code == 200:
            self._read(lxml.html.fromstring(reply.text))
        return reply
