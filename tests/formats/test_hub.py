"""These tests download from a local stand-in for the model hub."""

import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub.constants
import pytest
from transformers import BertModel

from escr_jax import InputError, load
from escr_jax.formats.hub import find_encoder


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.rpartition("/")[2]
        faults, data = self.server.faults.get(name), self.server.files.get(name, b"")
        status = faults.pop() if faults else 200 if data else 404
        self.send_response(status)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha256(data).hexdigest())
        self.send_header("Content-Length", str(len(data) * (status == 200)))
        if status == 404:
            self.send_header("X-Error-Code", "EntryNotFound")
        if status == 403:
            self.send_header("X-Error-Message", "ask the owner for access")
        self.end_headers()
        return data * (status == 200)

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.faults = {f.name: f.read_bytes() for f in tiny.iterdir()}, {}
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        constants = huggingface_hub.constants
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr("escr_jax.formats.hub._SECONDS_BEFORE_RETRIES", (0, 0))
        for key in (key for key in list(os.environ) if key.lower().endswith("_proxy")):
            monkeypatch.delenv(key)
        huggingface_hub.close_session()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
        huggingface_hub.close_session()


def test_a_busy_hub_is_asked_again(hub, tiny):
    hub.faults["config.json"] = [503, 503]
    assert find_encoder("own/tiny").config() == find_encoder(str(tiny)).config()


def test_an_error_keeps_its_cause_and_names_every_encoder(hub):
    hub.faults["config.json"] = [403]
    both = "hf download sentence-transformers/all-mpnet.* and `hf download FacebookAI/roberta"
    with pytest.raises(InputError, match=f"HTTP 403, ask the owner for access.*{both}"):
        load("accurate")


def test_an_interrupted_download_is_finished(hub, tmp_path):
    hub.faults["tokenizer.json"] = [403]
    with pytest.raises(InputError):
        find_encoder("own/tiny")
    (folder,) = tmp_path.glob("cache/*/snapshots/*")
    (folder / "vocab.txt").write_text("a")
    (folder / "model.safetensors").write_bytes(hub.files["model.safetensors"])
    assert (find_encoder("own/tiny").folder / "tokenizer.json").is_file()


def test_sharded_weights_load(hub, tiny, tmp_path):
    BertModel.from_pretrained(tiny).save_pretrained(
        folder := tmp_path / "own", max_shard_size="50KB"
    )
    assert len(list(folder.glob("*.safetensors"))) > 1
    del hub.files["model.safetensors"]
    hub.files |= {file.name: file.read_bytes() for file in folder.iterdir()}
    whole = {name: tensor.tolist() for name, tensor in find_encoder(str(tiny)).tensors().items()}
    for name in (str(folder), "own/tiny"):
        assert {
            name: tensor.tolist() for name, tensor in find_encoder(name).tensors().items()
        } == whole
