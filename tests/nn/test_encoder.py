import jax
import numpy as np
import pytest
import torch
import transformers
from flax import nnx

from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.nn.batching import run_stream
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Dense, Mode, dropout
from escr_jax.nn.params import load_encoder, load_pooler, read_architecture, trained_weights
from escr_jax.papers.ors.method import PairClassifier

SHAPE = {
    "vocab_size": 50,
    "hidden_size": 32,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "intermediate_size": 48,
    "max_position_embeddings": 160,
    "initializer_range": 0.2,
}
MORE = {"albert": {"embedding_size": 16}, "roberta": {"type_vocab_size": 1}}


def save_random(family, head, folder):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **SHAPE, **MORE.get(family, {}))
    model = head.from_config(config, attn_implementation="eager").eval()
    for parameter in model.parameters():  # Biases of 0 and scales of 1 would hide faults.
        parameter.data += 0.1 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    return model


def load(folder, mode=None, edit=lambda tensors: tensors):
    checkpoint = find_encoder(str(folder))
    return load_encoder(checkpoint.config(), edit(checkpoint.tensors()), mode or Mode(), 0, "tiny")


def inputs(family="bert", length=150):
    """The rows are long enough to reach MPNet's farthest bucket, and the second is padded."""
    mask = np.arange(length) < np.array([[length], [9]])
    ids = np.random.default_rng(0).integers(3, 50, mask.shape) * mask
    types = (np.arange(length) > 4) * mask * (family in ("bert", "albert"))
    theirs = {"input_ids": ids, "attention_mask": mask}
    if family != "mpnet":
        theirs["token_type_ids"] = types
    ours = {"ids": ids, "types": types.astype(int), "mask": mask}
    return ours, {key: torch.tensor(value).long() for key, value in theirs.items()}


@nnx.jit
def call(model, batch):
    return model(batch)


@pytest.mark.parametrize("head", [transformers.AutoModel, transformers.AutoModelForMaskedLM])
@pytest.mark.parametrize("family", ["bert", "albert", "roberta", "mpnet"])
def test_matches_pytorch(family, head, tmp_path):
    peer = save_random(family, head, tmp_path).base_model
    batch, tensors = inputs(family)
    with torch.no_grad():
        expected = peer(**tensors, output_hidden_states=True, output_attentions=True)
    encoded = call(load(tmp_path), batch)
    for ours, theirs in zip(encoded.states, expected.hidden_states, strict=True):
        assert np.abs(ours - theirs.numpy())[batch["mask"]].max() < 1e-4
    assert np.abs(encoded.attention[-1][0] - expected.attentions[-1][0].numpy()).max() < 1e-4


@pytest.mark.parametrize("family", ["bert", "albert"])
def test_the_pair_classifier_matches_pytorchs(family, tmp_path):
    peer = save_random(family, transformers.AutoModelForSequenceClassification, tmp_path)
    tensors = find_encoder(str(tmp_path)).tensors()
    classifier = PairClassifier(load(tmp_path), 0.1, nnx.Rngs(0))
    load_pooler(classifier.pooler, tensors, "tiny")
    classifier.output.kernel[...] = tensors["classifier.weight"].T
    classifier.output.bias[...] = tensors["classifier.bias"]
    batch, theirs = inputs(family, 16)
    assert np.abs(call(classifier, batch) - peer(**theirs).logits.detach().numpy()).max() < 1e-4


NAME = "encoder.layer.1.output.dense.weight"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda t: {k: v for k, v in t.items() if k != NAME}, f"{NAME} is missing"),
        (lambda t: t | {NAME: t[NAME].T}, rf"{NAME} has shape \(64, 32\), not \(32, 64\)"),
        (lambda t: t | {"encoder.layer.2.extra": t[NAME]}, "encoder.layer.2.extra is unknown"),
    ],
)
def test_wrong_tensors_are_errors(tiny, edit, message):
    with pytest.raises(InputError, match=message):
        load(tiny, edit=edit)


def test_another_family_is_refused():
    with pytest.raises(InputError, match="model_type is 'gpt2'"):
        read_architecture({"model_type": "gpt2"}, "x")


def test_old_names_and_fresh_adapters_change_nothing(tiny):
    def old(tensors):
        return {
            name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): tensor
            for name, tensor in tensors.items()
        }

    batch, _ = inputs(length=16)
    expected = call(load(tiny), batch).states[-1]
    for encoder in (load(tiny, edit=old), load(tiny, Mode("lora", 4))):
        np.testing.assert_allclose(call(encoder, batch).states[-1], expected, atol=1e-5)


def test_what_each_tuning_trains(tiny):
    assert not trained_weights(load(tiny, Mode("frozen")))
    adapters = trained_weights(load(tiny, Mode("lora", 4)))
    assert len(adapters) == 2 * 4 * 2
    assert all("lora" in name for name in adapters)
    stored = find_encoder(str(tiny)).tensors()
    size = sum(tensor.size for name, tensor in stored.items() if "pooler" not in name)
    assert sum(tensor.size for tensor in trained_weights(load(tiny)).values()) == size


def test_bfloat16_products_stay_close_forwards_and_backwards():
    x = jax.random.normal(jax.random.key(0), (2, 5, 16))
    results = []
    for bfloat16 in (False, True):
        layer = Dense(16, 8, Mode(bfloat16=bfloat16), nnx.Rngs(0))
        gradients = nnx.grad(lambda layer, x: (layer(x) ** 2).sum(), argnums=(0, 1))(layer, x)
        results.append([layer(x), gradients[0]["kernel"][...], gradients[1]])
    for exact, rounded in zip(*results, strict=True):
        assert rounded.dtype == np.float32
        assert 0 < np.abs(exact - rounded).max() < 0.02 * np.abs(exact).max()


@pytest.mark.parametrize(("bfloat16", "tolerance"), [(False, 1e-5), (True, 2e-2)])
def test_adapter_gradients_are_those_of_the_plain_formula(bfloat16, tolerance):
    generator = np.random.default_rng(0)
    x, b, weights = (generator.normal(size=s).astype("f4") for s in ((5, 16), (4, 8), (5, 8)))
    layer = Dense(16, 8, Mode("lora", 4, bfloat16=bfloat16), nnx.Rngs(0))
    layer.lora_b[...] = jax.numpy.asarray(b)
    state, to_x = nnx.grad(lambda layer, x: (layer(x) * weights).sum(), argnums=(0, 1))(layer, x)

    def plain(x, a, b):
        return ((x @ layer.kernel[...] + x @ a @ b) * weights).sum()

    expected = jax.grad(plain, argnums=(0, 1, 2))(x, layer.lora_a[...], b)
    for got, want in zip((to_x, state["lora_a"][...], state["lora_b"][...]), expected, strict=True):
        assert np.abs(got - want).max() < tolerance * np.abs(want).max()


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_has_its_rate_and_no_pattern(rate):
    ones = np.ones((512, 384), "f4")
    one, other = (np.asarray(dropout(ones, rate, jax.random.key(seed))) for seed in (0, 1))
    assert np.unique(one) == pytest.approx([0, 1 / (1 - rate)])
    assert (one == 0).mean() == pytest.approx(rate, abs=0.005)
    for related in (other, np.roll(one, 1, 0), np.roll(one, 1, 1), np.roll(one, 2, 1)):
        assert abs(np.corrcoef(one.ravel(), related.ravel())[0, 1]) < 0.01


@pytest.mark.parametrize("bfloat16", [False, True])
def test_a_run_merges_the_adapters_of_a_copy(bfloat16):
    x = np.random.default_rng(0).normal(size=(8, 16)).astype("f4")
    layer = Dense(16, 8, Mode("lora", 4, bfloat16=bfloat16), nnx.Rngs(0))
    layer.lora_b[...] = jax.numpy.asarray(x[:4, :8])
    expected = layer(x)
    [(_, found)] = run_stream(lambda model, batch: model(batch["x"]), layer, [(None, {"x": x})])
    np.testing.assert_allclose(found, expected, atol=1e-2 if bfloat16 else 1e-5)
    np.testing.assert_array_equal(layer(x), expected)
    assert layer.adapted


def test_albert_xxlarge_has_pytorchs_parameter_count():
    config = transformers.AlbertConfig()  # its defaults are ALBERT-xxlarge
    with torch.device("meta"):
        peer = transformers.AlbertModel(config, add_pooling_layer=False)
    architecture = read_architecture(config.to_dict(), "xxlarge")
    encoder = nnx.eval_shape(lambda: Encoder(architecture, Mode(), nnx.Rngs(0)))
    assert (encoder.width, encoder.embedding_width, architecture.depth) == (4096, 128, 12)
    assert sum(leaf.size for leaf in jax.tree.leaves(nnx.state(encoder))) == peer.num_parameters()


def test_remat_gives_the_same_gradients_from_fewer_saved_arrays(tiny):
    checkpoint, ids = find_encoder(str(tiny)), np.arange(32).reshape(2, 16)
    batch, found = {"ids": ids, "types": 0 * ids, "mask": ids >= 0}, []
    for remat in (False, True):
        mode = Mode(dropout=0.1, remat=remat)
        graph, state = nnx.split(
            load_encoder(checkpoint.config(), checkpoint.tensors(), mode, 0, "")
        )

        def first(state, graph=graph):
            return nnx.merge(graph, state)(batch, jax.random.key(0)).states[-1][0, 0, 0]

        back = jax.vjp(first, state)[1]
        gradients = np.concatenate([leaf.ravel() for leaf in jax.tree.leaves(back(1.0))])
        found.append((gradients, sum(np.size(leaf) for leaf in jax.tree.leaves(back))))
    assert found[1][0] == pytest.approx(found[0][0], abs=1e-5)
    assert found[1][1] < 0.7 * found[0][1]
