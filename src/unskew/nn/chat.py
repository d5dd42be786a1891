"""Adapts a model's chat template to the user's conversations.

Each change is Jinja that goes before the template. It is saved with the tokenizer, so training, serving and
an export all make the same tokens.
"""

from typing import Any

from jinja2 import TemplateError

_SYSTEM_AS_USER = """{% set relabelled = namespace(turns=[]) %}
{% for turn in messages %}
{% set said = {'role': 'user', 'content': turn.content} if turn.role == 'system' else turn %}
{% set relabelled.turns = relabelled.turns + [said] %}
{% endfor %}
{% set messages = relabelled.turns %}
"""
_JOIN_NEIGHBOURS = r"""{% set joined = namespace(turns=[]) %}
{% for turn in messages %}
{% set last = joined.turns[-1] if joined.turns else {} %}
{% set plain = last | length == 2 and turn | length == 2 and turn.role != 'tool' %}
{% if plain and last.role == turn.role and last.content is string and turn.content is string %}
{% set both = {'role': turn.role, 'content': last.content + '\n\n' + turn.content} %}
{% set joined.turns = joined.turns[:-1] + [both] %}
{% else %}
{% set joined.turns = joined.turns + [turn] %}
{% endif %}
{% endfor %}
{% set messages = joined.turns %}
"""
_USER_FIRST = """{% set opening = 1 if messages and messages[0].role == 'system' else 0 %}
{% if messages | length > opening and messages[opening].role == 'assistant' %}
{% set messages = messages[:opening] + [{'role': 'user', 'content': ''}] + messages[opening:] %}
{% endif %}
"""
_NO_THINKING = "{% set enable_thinking = enable_thinking | default(false) %}\n"


def for_any_conversation(tokenizer: Any) -> str:
    """The template, changed only for what it would refuse or leave out, as Gemma 2's does.

    A system message becomes the start of the user's turn, neighbours of one role are joined, and a
    conversation that the assistant opens gets an empty turn before it.
    """
    template = tokenizer.get_chat_template()
    if not _takes(tokenizer, "user"):  # then it is no template for plain chats
        return template
    system = _takes(tokenizer, "system", "user")
    neighbours = system and _takes(tokenizer, "system", "system", "user", "user")
    return (
        ("" if system else _SYSTEM_AS_USER)
        + ("" if neighbours else _JOIN_NEIGHBOURS)
        + ("" if _takes(tokenizer, "assistant", "user") else _USER_FIRST)
        + template
    )


def without_thinking(template: str) -> str:
    """Qwen3 and its kin think by default, which spends a reply's tokens before the answer begins."""
    return (
        _NO_THINKING + template
        if "enable_thinking" in template and _NO_THINKING not in template
        else template
    )


def _takes(tokenizer: Any, *roles: str) -> bool:
    messages = [{"role": role, "content": f"Turn {at}."} for at, role in enumerate(roles)]
    try:
        text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    except (TemplateError, TypeError):
        return False
    return all(message["content"] in text for message in messages)
