"""Pages and their forms, used as a browser without JavaScript uses them."""

from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser


class Form:
    """A form, with the button that sends it."""

    def __init__(self, screen, node, button):
        self.screen, self.label = screen, button.text(strip=True)
        self.action = urljoin(
            screen.path, button.attributes.get("formaction") or node.attributes.get("action") or ""
        )
        self.method, self.keeps_draft = (
            node.attributes.get("method", "get"),
            "data-no-draft" not in node.attributes,
        )
        apart = screen.tree.css(f'input[form="{node.id}"]') if node.id else []
        self.controls = [*node.css("input[name], textarea[name], select[name]"), *apart]
        self.pressed = (
            {button.attributes["name"]: button.attributes.get("value", "")}
            if "name" in button.attributes
            else {}
        )

    def names(self, *types):
        return [
            each.attributes["name"]
            for each in self.controls
            if each.attributes.get("type", each.tag) in types
        ]

    def values(self, *, tick_all=False):
        sent = {}
        for each in self.controls:
            kind, value = (
                each.attributes.get("type"),
                each.attributes.get("value", "y" if each.attributes.get("type") == "checkbox" else ""),
            )
            if each.tag == "select":
                value = (each.css_first("option[selected]") or each.css_first("option")).attributes["value"]
            elif each.tag == "textarea":
                value = each.text()
            is_unticked = kind in ("checkbox", "radio") and "checked" not in each.attributes
            if kind != "file" and (not is_unticked or (tick_all and kind == "checkbox")):
                sent.setdefault(each.attributes["name"], []).append(value or "")
        return sent | {name: [value] for name, value in self.pressed.items()}

    def send(self, **typed):
        client, headers = self.screen.client, {"Referer": f"http://localhost{self.screen.path}"}
        return Screen(
            client,
            client.post(self.action, data=self.values() | typed, headers=headers, follow_redirects=True),
        )


class Screen:
    def __init__(self, client, reply):
        self.client, self.status, self.path = client, reply.status_code, reply.request.full_path.rstrip("?")
        self.reply, self.tree = reply, LexborHTMLParser(reply.text)
        self.text = " ".join(self.tree.body.text().split())

    @classmethod
    def at(cls, client, path, **options):
        return cls(client, client.get(path, follow_redirects=True, **options))

    def all(self, selector):
        return [node.text(strip=True) for node in self.tree.css(selector)]

    def follow(self, label):
        link = next(node for node in self.tree.css("a") if node.text(strip=True) == label)
        return Screen.at(self.client, urljoin(self.path, link.attributes["href"]))

    def forms(self, within="body"):
        for button in self.tree.css_first(within).css("button:not([type=button], [disabled])"):
            node = button
            while node and node.tag != "form":
                node = node.parent
            if named := button.attributes.get("form"):
                node = self.tree.css_first(f'form[id="{named}"]')
            if node:
                yield Form(self, node, button)

    def form(self, label, within="body"):
        return next(each for each in self.forms(within) if each.label == label)

    def press(self, label, within="body", **typed):
        return self.form(label, within).send(**typed)
