"""masthead mcp."""

from argparse import Namespace
from contextlib import closing

from masthead.app import App
from masthead.home import Home
from masthead.mcp_server import build_server
from masthead.output import Output


def mcp(home: Home, arguments: Namespace, output: Output) -> int:
    with closing(App(home)) as app:
        build_server(app).run("stdio")
    return 0
