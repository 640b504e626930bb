"""Python runs this at start-up in users' processes, because routecheck puts its folder on PYTHONPATH.

It appends the files that the process uses to a log, which ../watch.ts reads. In the baseline's process it also
points imports at the baseline's checkout, since an editable install names the change's folder. And it ends an
agent that would offer a model its tools past the interceptor.
"""

import importlib.machinery
import importlib.util
import json
import os
import re
import socket
import sys

INSTALLED = re.compile(r"[\\/](site-packages|dist-packages|\.?venv)([\\/]|$)")
CHANGE = os.environ.get("ROUTECHECK_CHANGE")
CHECKOUT = os.environ.get("ROUTECHECK_CHECKOUT")
WATCH = os.environ.get("ROUTECHECK_WATCH", "{}")
SEPARATORS = {"NODE_OPTIONS": " ", "PYTHONPATH": os.pathsep}


def is_inside(folder, path):
    return (path + os.sep).startswith(folder + os.sep)


def moved(path):
    is_own = is_inside(CHANGE, path) and not is_inside(CHECKOUT, path) and not INSTALLED.search(path[len(CHANGE) :])
    is_interpreter = any(is_inside(CHANGE, prefix) and is_inside(prefix, path) for prefix in (sys.prefix, sys.base_prefix))
    return CHECKOUT + path[len(CHANGE) :] if is_own and not is_interpreter else path


class CheckoutFinder:
    """Moves what the finder of an editable install finds. A plain .pth file is dealt with in sys.path."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        others = [finder for finder in sys.meta_path if finder is not cls and hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is None:
            return None
        folders = spec.submodule_search_locations
        if spec.has_location and moved(spec.origin) != spec.origin and os.path.exists(moved(spec.origin)):
            folders = folders and [moved(folder) for folder in folders]
            return importlib.util.spec_from_file_location(name, moved(spec.origin), submodule_search_locations=folders)
        if isinstance(folders, list) and not spec.has_location:
            spec.submodule_search_locations = [moved(folder) for folder in folders]
        return spec


def keep_watched(env):
    """As ../variables.ts does. MCP's clients start a server with few variables."""
    env["ROUTECHECK_WATCH"] = WATCH
    for name, ours in json.loads(WATCH).items():
        theirs, separator = env.get(name), SEPARATORS.get(name)
        if not theirs or not separator:
            env[name] = ours
        elif ours not in theirs:
            env[name] = ours + separator + theirs


def watch(log):
    seen = set()

    def note(use, target):
        if not isinstance(target, (str, bytes, os.PathLike)):
            return
        path = os.path.abspath(os.fsdecode(target))
        if (use, path) not in seen and path != log and not INSTALLED.search(path) and not is_inside(sys.base_prefix + os.sep + "lib", path):
            seen.add((use, path))
            with open(log, "a", encoding="utf-8") as file:
                file.write(json.dumps([use, path]) + "\n")

    def on_event(event, args):
        try:
            if event == "open":
                note("write" if args[2] & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND) else "read", args[0])
            elif event == "sqlite3.connect":
                note("read", args[0])
            elif event in ("os.listdir", "os.scandir"):
                # An import lists every folder that it looks in, and cares for one name only.
                is_import = "importlib" in sys._getframe(1).f_code.co_filename
                if not is_import:
                    note("list", args[0] or ".")
            elif event == "subprocess.Popen":
                words = [args[1]] if isinstance(args[1], str) else map(os.fsdecode, args[1])
                for word in (part for whole in words for part in [whole, *whole.split()]):
                    if os.path.isfile(word):
                        note("read", word)
                if args[3] is not None:
                    keep_watched(args[3])
        except Exception:  # noqa: BLE001
            # Watching must never break the program that is watched.
            return

    sys.addaudithook(on_event)


def guard_sockets(own_path, routes):
    """Every HTTP client writes to one of these, in clear or just before TLS. The request's tools are never sent."""
    request_line = re.compile(rb"([A-Z]+) (\S+) HTTP/1")
    model_route = re.compile(routes.encode() + rb"/?(\?|$)")
    tools = re.compile(rb'"(tools|toolConfig|functions)"\s*:\s*[\[{]\s*[{"]')
    asking_model = {}

    def check(connection, data):
        start = request_line.match(bytes(memoryview(data)[:2048]))
        if start:
            is_past = start[1] == b"POST" and model_route.search(start[2]) and own_path not in start[2]
            host = re.search(rb"(?im)^host: *(\S+)", bytes(data)) if is_past else None
            asking_model[id(connection)] = host and host[1].decode()
        host = asking_model.get(id(connection))
        if host and tools.search(bytes(data)):
            message = (
                f"\nError: routecheck ended the agent, which was sending its tools to {host} and not to the interceptor. "
                "Give that address as agent.baseUrl, and have the agent read it from the environment.\n"
            )
            os.write(2, message.encode())
            os._exit(1)

    def guard(owner, name):
        original = getattr(owner, name)

        def guarded(self, data, *args, **kwargs):
            check(self, data)
            return original(self, data, *args, **kwargs)

        setattr(owner, name, guarded)

    guard(socket.socket, "send")
    guard(socket.socket, "sendall")
    if importlib.util.find_spec("_ssl"):
        ssl = importlib.import_module("ssl")
        guard(ssl.SSLSocket, "send")
        guard(ssl.SSLObject, "write")


def run_shadowed():
    """This file hides any other of its name, such as the one that Debian installs."""
    here = os.path.dirname(os.path.abspath(__file__))
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", [folder for folder in sys.path if folder != here])
    if spec:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if CHANGE and CHECKOUT:
    sys.path[:] = [folder if folder == os.path.dirname(__file__) else moved(folder) for folder in sys.path]
    sys.meta_path.insert(0, CheckoutFinder)
if os.environ.get("ROUTECHECK_FILE_LOG") and hasattr(sys, "addaudithook"):
    watch(os.environ["ROUTECHECK_FILE_LOG"])
if os.environ.get("ROUTECHECK_LOOP") == "harness":
    guard_sockets(os.environ["ROUTECHECK_URL"].rsplit("/", 1)[1].encode(), os.environ["ROUTECHECK_ROUTES"])
run_shadowed()
