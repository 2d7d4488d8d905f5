from django import template

register = template.Library()


@register.filter
def figure(value: float | None) -> str:
    if value is None:
        return "undefined"
    return str(value) if isinstance(value, int) else f"{value:.3f}"


@register.filter
def weight(value: float) -> str:
    """With a sign only if it counts, and then with the digits that show it."""
    if not value:
        return "0"
    return f"{value:+.2f}" if round(value, 2) else f"{value:+.3f}"


@register.filter
def figure_name(name: str) -> str:
    words = name.replace("paper_", "by the paper's rule: ").replace("_", " ").capitalize()
    return words.replace("f1", "F1").replace("Mse", "MSE").replace(" nei", " NOT_ENOUGH_INFO")


@register.filter
def setting(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
