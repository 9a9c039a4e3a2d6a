"""These are the building blocks of every model.

Axes, here and in the other models: B batch, T tokens, D width, H heads, K width of a head.

What trains is an `nnx.Param`, and is what a model folder stores. What does not is a `Frozen`.
A `key` of None means inference: no dropout.
"""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeAlias, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array

from escr_jax.arrays import Floats

_Module = TypeVar("_Module", bound=nnx.Module)
INIT = nnx.initializers.normal(0.02)


class Frozen(nnx.Variable[Array]):
    """This marks a pretrained weight that training leaves alone."""


@dataclasses.dataclass(frozen=True)
class Mode:
    """A mode says which weights of a block train, and in what precision the block multiplies."""

    tuning: Literal["full", "lora", "frozen"] = "full"
    lora_rank: int = 0
    dropout: float = 0.0
    bfloat16: bool = False
    remat: bool = False

    def weight(self, value: Array) -> nnx.Variable[Array]:
        return nnx.Param(value) if self.tuning == "full" else Frozen(value)


def split_key(key: Array | None, n: int) -> list[Array | None]:
    return [None] * n if key is None else list(jax.random.split(key, n))


def dropout(x: Array, rate: float, key: Array | None) -> Array:
    """Applies dropout by a hash of each position. JAX's generator takes a sixth of a CPU step."""
    if key is None or rate == 0:
        return x
    bits = jax.lax.iota(jnp.uint32, x.size) * np.uint32(0x9E3779B9) + jax.random.bits(key)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):  # MurmurHash3's mixing
        bits = (bits ^ (bits >> shift)) * np.uint32(factor)
    return jnp.where(bits.reshape(x.shape) >= np.uint32(rate * 2**32), x / (1 - rate), 0)


def gelu(x: Array) -> Array:
    """Computes the exact GELU. `jax.nn.gelu` does so with erfc, which is slower on CPUs."""
    return 0.5 * x * (1 + jax.lax.erf(x * 0.5**0.5))


def _exact_softmax(logits: Array) -> Array:
    """Computes a softmax that is the same to the last bit wherever a sentence stands in its row.

    Up to 512 whole numbers of 15 bits add up without rounding, and so in any order. The rounding
    has no gradient, so this serves only inference.
    """
    weights = jnp.round(jnp.exp(logits - logits.max(-1, keepdims=True)) * 2.0**15)
    return weights / weights.sum(-1, keepdims=True)


def _float32_product(x: Array, kernel: Array) -> Array:
    return jnp.dot(x, kernel, precision="highest")


def _bfloat16_einsum(equation: str, a: Array, b: Array) -> Array:
    a, b = a.astype(jnp.bfloat16), b.astype(jnp.bfloat16)
    return jnp.einsum(equation, a, b, preferred_element_type=jnp.float32)


def _transposed(x: Array) -> Array:
    """Returns a transposed copy. On a CPU, XLA multiplies a mere transposed view slowly."""
    return jax.lax.optimization_barrier(x.T.reshape(-1)).reshape(x.shape[::-1])


@jax.custom_vjp
def _bfloat16_product(x: Array, kernel: Array) -> Array:
    return _bfloat16_einsum("ni,io->no", x, kernel)


def _bfloat16_backward(saved: tuple[Array, Array], g: Array) -> tuple[Array, Array]:
    """Computes the gradients in bfloat16. JAX would use float32, for most of a training step."""
    x, kernel = saved
    inputs = _transposed(x.astype(jnp.bfloat16))
    return _bfloat16_einsum("no,io->ni", g, kernel), _bfloat16_einsum("in,no->io", inputs, g)


_bfloat16_product.defvjp(lambda *saved: (_bfloat16_product(*saved), saved), _bfloat16_backward)

_Product: TypeAlias = Callable[[Array, Array], Array]


@partial(jax.custom_vjp, nondiff_argnums=(0,))
def _adapted_product(product: _Product, x: Array, kernel: Array, a: Array, b: Array) -> Array:
    """Multiplies by the kernel plus its adapter a @ b. The kernel's gradient is never formed."""
    return product(x, kernel + a @ b)


def _adapted_backward(product: _Product, saved: tuple[Array, ...], g: Array) -> tuple[Any, ...]:
    x, kernel, a, b = saved
    (to_x,) = jax.vjp(lambda x: product(x, kernel + a @ b), x)[1](g)
    to_a = _transposed(_transposed(g @ _transposed(b)) @ x)
    return to_x, None, to_a, _transposed(x @ a) @ g


_adapted_product.defvjp(lambda f, *saved: (_adapted_product(f, *saved), saved), _adapted_backward)


class Dense(nnx.Module):
    """Applies an affine map, with a low-rank adapter (Hu et al. 2021) if the mode asks for one.

    On a CPU, the gradient of `nnx.Linear` in bfloat16 takes twice as long.
    """

    def __init__(self, inputs: int, outputs: int, mode: Mode, rngs: nnx.Rngs) -> None:
        self.bfloat16 = mode.bfloat16
        self.adapted = mode.tuning == "lora"
        self.kernel = mode.weight(INIT(rngs.params(), (inputs, outputs)))
        self.bias = mode.weight(jnp.zeros(outputs))
        if self.adapted:
            down = nnx.initializers.lecun_normal()(rngs.params(), (inputs, mode.lora_rank))
            self.lora_a = nnx.Param(down)
            self.lora_b = nnx.Param(jnp.zeros((mode.lora_rank, outputs)))

    def __call__(self, x: Array) -> Array:
        """Maps [..., inputs] to [..., outputs], which are float32 whatever the products use."""
        rows, kernel = x.reshape(-1, x.shape[-1]), self.kernel[...]
        product = _bfloat16_product if self.bfloat16 else _float32_product
        if self.adapted:
            y = _adapted_product(product, rows, kernel, self.lora_a[...], self.lora_b[...])
        else:
            y = product(rows, kernel)
        return (y + self.bias[...]).reshape(*x.shape[:-1], -1)

    def freeze(self) -> None:
        """Merges the adapter and casts the kernel for inference. The layer can no longer train."""
        kernel, dtype = self.kernel.get_value(), jnp.bfloat16 if self.bfloat16 else jnp.float32
        if self.adapted:
            kernel += np.asarray(self.lora_a[...]) @ np.asarray(self.lora_b[...])
            del self.lora_a, self.lora_b
        self.adapted = False
        if kernel.dtype != dtype:
            kernel = jax.device_put(np.asarray(kernel).astype(dtype))
        self.kernel = Frozen(kernel)


def freeze_dense_layers(model: nnx.Module) -> None:
    """Calls `Dense.freeze` on every dense layer of the model, in place."""
    for _, module in list(nnx.iter_modules(model)):
        if isinstance(module, Dense):
            module.freeze()


def with_precision(model: _Module, mode: Mode) -> _Module:
    """Returns a copy of the model whose dense layers multiply in the precision of this mode."""
    model = nnx.clone(model)
    for _, module in nnx.iter_modules(model):
        if isinstance(module, Dense):
            module.bfloat16 = mode.bfloat16
    return model


class Norm(nnx.LayerNorm):
    """This is Flax's layer norm, with weights that train only where the mode says so."""

    def __init__(self, width: int, epsilon: float, mode: Mode) -> None:
        super().__init__(width, epsilon=epsilon, use_fast_variance=False, rngs=nnx.Rngs(0))
        self.scale, self.bias = mode.weight(jnp.ones(width)), mode.weight(jnp.zeros(width))  # type: ignore[assignment]


class Standardise(nnx.Module):
    """Scales features to zero mean and unit variance on the training set.

    The mean and deviation are stored with the weights, but they are measured and not trained.
    """

    def __init__(self, width: int) -> None:
        self.mean, self.deviation = nnx.Param(jnp.zeros(width)), nnx.Param(jnp.ones(width))

    def measure(self, examples: Floats) -> None:
        deviation = examples.std(0, dtype=float)
        self.mean[...] = jnp.asarray(examples.mean(0, dtype=float))
        self.deviation[...] = jnp.where(deviation > 1e-3, deviation, 1)

    def __call__(self, x: Array) -> Array:
        mean, deviation = jax.lax.stop_gradient((self.mean[...], self.deviation[...]))
        return (x - mean) / deviation


@dataclasses.dataclass(frozen=True)
class LayerShape:
    width: int
    heads: int
    feed_forward: int
    epsilon: float = 1e-5
    tanh_gelu: bool = False


class TransformerLayer(nnx.Module):
    """Applies self-attention and a feed-forward network, each normalised after its residual."""

    def __init__(self, shape: LayerShape, mode: Mode, rngs: nnx.Rngs) -> None:
        self.shape, self.mode = shape, mode
        self.qkv = Dense(shape.width, 3 * shape.width, mode, rngs)
        self.out = Dense(shape.width, shape.width, mode, rngs)
        self.attention_norm = Norm(shape.width, shape.epsilon, mode)
        self.up = Dense(shape.width, shape.feed_forward, mode, rngs)
        self.down = Dense(shape.feed_forward, shape.width, mode, rngs)
        self.output_norm = Norm(shape.width, shape.epsilon, mode)

    def __call__(
        self, x: Array, bias: Array, key: Array | None, *, packed: bool = False
    ) -> tuple[Array, Array]:
        """Returns the new states [B, T, D] and the attention [B, H, T, T].

        `x` is [B, T, D]. `bias` is added to the attention's logits, and is [B, 1 or H, 1 or T, T].
        """
        keys, rate = split_key(key, 3), self.mode.dropout
        precision = None if self.mode.bfloat16 else "highest"
        q, k, v = (  # each [B, H, T, K]
            part.reshape(*x.shape[:2], self.shape.heads, -1).swapaxes(1, 2)
            for part in jnp.split(self.qkv(x), 3, -1)
        )
        logits = jnp.einsum("bhqk,bhtk->bhqt", q * q.shape[-1] ** -0.5, k, precision=precision)
        attention = (_exact_softmax if packed else jax.nn.softmax)(logits + bias)
        # One einsum could also transpose, but XLA then takes a slower product on a CPU.
        mixed = jnp.matmul(dropout(attention, rate, keys[0]), v, precision=precision).swapaxes(1, 2)
        x = self.attention_norm(x + dropout(self.out(mixed.reshape(x.shape)), rate, keys[1]))
        hidden = (jax.nn.gelu if self.shape.tanh_gelu else gelu)(self.up(x))
        return self.output_norm(x + dropout(self.down(hidden), rate, keys[2])), attention


def padding_bias(mask: Array) -> Array:
    """Hides padding: [B, T] -> [B, 1, 1, T]. It is finite, so a row of padding gives no NaN."""
    return jnp.where(mask, 0.0, -1e9)[:, None, None, :]


def sentence_bias(sentence: Array) -> Array:
    """Keeps each token's attention within its sentence: [B, T] -> [B, 1, T, T]."""
    return jnp.where(sentence[:, :, None] == sentence[:, None, :], 0.0, -1e9)[:, None]


def masked_mean(x: Array, mask: Array) -> Array:
    """Averages the marked tokens: [B, T, D], [B, T] -> [B, D]. A row with none gives zeros."""
    return (x * mask[..., None]).sum(1) / jnp.maximum(mask.sum(1, keepdims=True), 1)
