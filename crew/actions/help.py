"""/help, which is derived from the registry."""

from crew.actions.action import ANYONE, Action, Call, Command, Effect, Result
from crew.actions.registry import Registry
from memory.messages import Reply

OPENING = """Send a voice note, an idea or a link, and talk to me as you would to an editor. Reply to a draft with \
changes, or with **approve**. Start with `@name` to pick the agent yourself. These commands need no model:"""


class Help(Action):
    """Show the owner the list of commands."""

    name, effect, duties = "help", Effect.LOOKS, ANYONE
    commands = (Command("help"), Command("start"))
    menu = "asks what you can do or how this works"

    def run(self, registry: Registry, call: Call) -> Result:
        lines = [f"- `/{name}`: {command.help}" for name, (_, command) in registry.commands.items() if command.help]
        return [Reply("\n".join([OPENING, "", *lines]))]
