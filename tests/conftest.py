import json
import logging
import os
import random
import shutil
import signal
import string
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Invented sentences: a place and a kind of event make one event.
PLACES = ["elvan", "tessick", "orsa", "kelm"]
EVENTS = {
    "fire": ["a fire hit {}", "{} was hit by fire"],
    "strike": ["a strike began in {}", "workers in {} went on strike"],
    "flood": ["a flood hit {}", "the flood in {} began"],
}
WORDS = sorted({*PLACES, *" ".join(t for ts in EVENTS.values() for t in ts).split()} - {"{}"})


@pytest.fixture(scope="session", autouse=True)
def compilation_cache(tmp_path_factory):
    """Gives the test processes one shared cache, apart from the user's."""
    import jax

    folder = str(tmp_path_factory.mktemp("compiled"))
    os.environ["JAX_COMPILATION_CACHE_DIR"] = folder
    os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"
    jax.config.update("jax_compilation_cache_dir", folder)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.0)


@pytest.fixture(autouse=True)
def package_log(monkeypatch):
    """A command keeps the package's messages to itself, which would hide them from later tests."""
    log = logging.getLogger("escr_jax")
    monkeypatch.setattr(log, "propagate", True)
    monkeypatch.setattr(log, "handlers", [])


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data():
    """Finds a public corpus. Without it a test skips, except in CI."""

    def find(name):
        path = Path(os.environ.get("ESCR_DATA", ROOT.parent / "shared" / "data")) / name
        if not path.exists():
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop(f"{path} is absent: point ESCR_DATA at the folder that holds {name}")
        return path

    return find


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A folder with a random two-layer BERT, saved by `transformers`, and its tokenizer."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("tiny")
    letters = [*string.ascii_lowercase, *string.digits]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters]
    pieces = dict.fromkeys(pieces + [f"##{letter}" for letter in letters] + WORDS)
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=2, initializer_range=0.1, **shape)
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def jsonl(tmp_path):
    def write(name, *records):
        path = tmp_path / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


@pytest.fixture(scope="session")
def articles_file(tmp_path_factory):
    """Forty articles in AESPEN's form, each about two events in two places."""
    generator, lines = random.Random(0), []
    for n in range(40):
        events = zip(generator.sample(list(EVENTS), 2), generator.sample(PLACES, 2), strict=True)
        texts = [
            (e, t.format(place)) for e, (kind, place) in enumerate(events) for t in EVENTS[kind]
        ]
        generator.shuffle(texts)
        record = {
            "url": f"https://news.example/{n}",
            "sentences": [text for _, text in texts],
            "sentence_no": [1, 2, 5, 30],
            "event_clusters": [
                [no for no, (told, _) in zip([1, 2, 5, 30], texts, strict=True) if told == event]
                for event in (0, 1)
            ],
        }
        lines.append(json.dumps(record) + "\n")
    path = tmp_path_factory.mktemp("articles") / "articles.json"
    path.write_text("".join(lines))
    return path


@pytest.fixture(scope="session")
def trained(tmp_path_factory, tiny, articles_file):
    """A finished workdir of the `context` classifier of sentences on the tiny encoder."""
    from escr_jax.cli import train

    workdir = tmp_path_factory.mktemp("trained")
    flags = {"data": articles_file, "encoder": tiny, "steps": 60, "learning_rate": 3e-2}
    flags["classifier"] = "context"
    overrides = [f"--config.{key}={value}" for key, value in flags.items()]
    assert train.main(["--config=sentences", f"--workdir={workdir}", *overrides]) == 0
    return workdir


@pytest.fixture
def refused(capsys):
    """Run a command that must exit with 2 and one message, and return the message."""

    def run(command, *flags):
        capsys.readouterr()
        assert command.main([str(flag) for flag in flags]) == 2
        out, err = capsys.readouterr()
        assert out == ""
        assert err.count("error: ") == 1
        assert err.splitlines()[-1].startswith("error: ")
        return err.splitlines()[-1]

    return run


@pytest.fixture(scope="session")
def start():
    """Start Python in a process of its own, in the checkout. `limits` are resource limits."""

    def started(*arguments, limits=None, stdout=subprocess.PIPE, **environment):
        caps = [f"--{name}={value}" for name, value in (limits or {}).items()]
        if caps and not shutil.which("prlimit"):
            pytest.skip("prlimit, of util-linux, is absent")
        command = [*(["prlimit", *caps] if caps else []), sys.executable, *map(str, arguments)]
        env = os.environ | environment
        streams = {"stdout": stdout, "stderr": subprocess.PIPE, "text": True}
        # A job in the background ignores Ctrl-C, and its children would too.
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            return subprocess.Popen(command, cwd=ROOT, env=env, **streams)
        finally:
            signal.signal(signal.SIGINT, handler)

    return started


@pytest.fixture(scope="session")
def python(start):
    """Runs Python in a separate process, and waits until it ends."""

    def run(*arguments, **options):
        process = start(*arguments, **options)
        out, err = process.communicate()
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    return run


@pytest.fixture(scope="session")
def documents_file(tmp_path_factory):
    """Twelve stories of three documents. Each story has two events in one place."""
    generator, lines = random.Random(0), []
    for story in range(12):
        place, kinds = PLACES[story % 4], generator.sample(list(EVENTS), 2)
        for n in range(3):
            sentences = [EVENTS[kind][(n + i) % 2].format(place) for i, kind in enumerate(kinds)]
            text = "".join(f"{sentence} in {story}{n} .\n" for sentence in sentences)
            mentions = [
                {
                    "start": (at := text.index(k)),
                    "end": at + len(k),
                    "cluster": f"{k}{story}",
                    "type": k,
                }
                for k in kinds
            ]
            date = f"{2000 + story}-01-0{n + 1}"
            lines.append({"id": f"{story}-{n}", "text": text, "date": date, "mentions": mentions})
    path = tmp_path_factory.mktemp("documents") / "documents.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


@pytest.fixture(scope="session")
def fast():
    import escr_jax

    return escr_jax.load()


@pytest.fixture(scope="session")
def news(root):
    """Returns the demo's articles, by date."""
    from escr_jax.formats.inputs.documents import Reading
    from escr_jax.formats.inputs.reading import read_documents

    documents = read_documents(root / "examples" / "news.csv", Reading()).documents
    keys = ("id", "text", "title", "date", "source", "url")
    rows = [{key: getattr(document, key) for key in keys} for document in documents]
    rows = [row | {"date": row["date"] and row["date"].isoformat()} for row in rows]
    return sorted(rows, key=lambda row: str(row["date"]))
