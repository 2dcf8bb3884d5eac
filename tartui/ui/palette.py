"""The command palette's list."""

from textual.command import DiscoveryHit, Hits
from textual.system_commands import SystemCommandsProvider


class CommandsInOrder(SystemCommandsProvider):
    """Textual's own sorts by the alphabet, which buries the everyday actions."""

    async def discover(self) -> Hits:
        for name, key, run, offered in self.app.get_system_commands(self.screen):
            if offered:
                yield DiscoveryHit(name, run, help=key)
