"""This is the training loop that every model uses."""

import math
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import nnx
from jax import Array

from escr_jax.arrays import Batch, Ints
from escr_jax.config import Config
from escr_jax.errors import InputError
from escr_jax.nn.batching import pad_rows
from escr_jax.nn.checkpoints import Checkpoints
from escr_jax.nn.devices import on_all_hosts, on_this_host
from escr_jax.nn.samplers import Sampler
from escr_jax.nn.training_log import TrainingLog
from escr_jax.progress import log, progress
from escr_jax.threads import in_threads

Loss: TypeAlias = Callable[[Any, Batch, Array], Array]
# (params, moments, frozen, parts, step) -> (params, moments, the step's metrics by name)
Update: TypeAlias = Callable[..., tuple[Any, Any, dict[str, Array]]]


def cross_entropy(network: Any, batch: Batch, key: Array) -> Array:
    """Returns the [B] losses of a network whose logits are for the classes in `label`."""
    return optax.softmax_cross_entropy_with_integer_labels(network(batch, key), batch["label"])


@dataclass(frozen=True)
class Task:
    """A task is a network together with the examples that it learns from."""

    network: nnx.Module
    sampler: Sampler
    # Builds the batch of these examples. It runs in another thread, ahead of the training step,
    # so its result must not depend on the network's weights.
    collate: Callable[[Ints], Batch]
    # Scores the current weights on dev. The weights with the highest first score are kept.
    evaluate: Callable[[], dict[str, float]] | None
    loss: Loss = cross_entropy
    # A weight whose name starts with one of these keys learns at that share of the learning rate.
    rates: Mapping[str, float] = field(default_factory=dict)


def _schedule(config: Config, steps: int) -> optax.Schedule:
    """Returns a learning rate that rises linearly in the warm-up, then falls linearly to zero."""
    peak, warmup = config.learning_rate, round(config.warmup * steps)
    rising = optax.linear_schedule(peak / (warmup + 1), peak, warmup)
    falling = optax.linear_schedule(peak, 0, steps - warmup)
    return optax.join_schedules([rising, falling], [warmup])


def _optimizer(config: Config, schedule: optax.Schedule) -> optax.GradientTransformation:
    """Returns AdamW with gradient clipping. Only matrices decay, and not biases or norms."""
    return optax.chain(
        optax.clip_by_global_norm(config.clip) if config.clip else optax.identity(),
        optax.adamw(
            schedule,
            weight_decay=config.weight_decay,
            mask=lambda params: jax.tree.map(lambda p: p.ndim > 1, params),
        ),
    )


def update_step(
    network: nnx.Module, loss: Loss, config: Config, steps: int, rates: Mapping[str, float]
) -> tuple[Update, list[Array], Any, Any]:
    """Returns the compiled training step, and the first values of its first three arguments.

    Those are the weights that train, the optimizer's moments, and the frozen weights. The first
    are a flat list, which Optax and Orbax both accept. Steps count from 1.
    """
    split: Any = nnx.split(network, nnx.Param, ...)
    graph, variables, frozen = split
    params, structure = jax.tree.flatten(variables)
    schedule = _schedule(config, steps)
    optimizer = _optimizer(config, schedule)
    paths = (path for path, _ in jax.tree.leaves_with_path(variables))
    names = (jax.tree_util.keystr(path, simple=True, separator=".") for path in paths)
    shares = [
        math.prod(share for prefix, share in rates.items() if name.startswith(prefix))
        for name in names
    ]

    def part_loss(params: Any, frozen: Any, part: Batch, key: Array) -> Array:
        rebuilt = nnx.merge(graph, jax.tree.unflatten(structure, params), frozen)
        return loss(rebuilt, part, key) @ part["weight"]

    def update(
        params: Any, moments: Any, frozen: Any, parts: Batch, step: Array
    ) -> tuple[Any, Any, dict[str, Array]]:
        count = len(parts["weight"])
        keys = jax.random.split(jax.random.fold_in(jax.random.key(config.seed), step), count)

        def add_part(total: Any, inputs: tuple[Batch, Array]) -> tuple[Any, None]:
            loss_and_gradients = jax.value_and_grad(part_loss)(params, frozen, *inputs)
            return jax.tree.map(jnp.add, total, loss_and_gradients), None

        zeros = (jnp.zeros(()), jax.tree.map(jnp.zeros_like, params))
        (total, gradients), _ = jax.lax.scan(add_part, zeros, (parts, keys), unroll=count == 1)
        updates, moments = optimizer.update(gradients, moments, params)
        updates = [share * change for share, change in zip(shares, updates, strict=True)]
        metrics = {
            "loss": total,
            "learning_rate": jnp.asarray(schedule(step - 1)),
            "gradient_norm": optax.tree.norm(gradients),
        }
        return optax.apply_updates(params, updates), moments, metrics

    return jax.jit(update, donate_argnums=1), params, optimizer.init(params), frozen


def _batch_parts(task: Task, config: Config, step: int) -> Batch:
    """Returns a step's batch as [accumulate, rows, ...], with the rows spread over the devices."""
    examples = task.sampler(step - 1)
    weight = np.full(len(examples), 1 / len(examples), np.float32)  # Padding rows get 0.
    multiple = config.accumulate * jax.device_count()
    rows = math.ceil(config.batch_size / multiple) * multiple
    batch = pad_rows(task.collate(examples) | {"weight": weight}, rows)
    parts = {key: x.reshape(config.accumulate, -1, *x.shape[1:]) for key, x in batch.items()}
    return on_all_hosts(parts, None, "data")


def fit(task: Task, config: Config, folder: Path) -> float:
    """Trains the network, or resumes its training from the checkpoint in `folder`.

    The network ends with the weights that scored best on dev, and that score is returned.
    """
    steps = config.steps or config.epochs * task.sampler.steps_per_epoch
    dev_steps = {math.ceil(steps * (n + 1) / config.evaluations) for n in range(config.evaluations)}
    network = task.network
    update, params, moments, frozen = update_step(network, task.loss, config, steps, task.rates)
    structure = jax.tree.structure(nnx.state(network, nnx.Param))
    state, frozen = on_all_hosts(({"params": params, "moments": moments}, frozen))
    state |= {"best": state["params"], "best_score": -math.inf}
    del params, moments  # Otherwise a copy of each would stay in memory to the end.

    def put_in_network(weights: Any) -> None:
        nnx.update(network, jax.tree.unflatten(structure, on_this_host(weights)))

    checkpoints = Checkpoints(folder)
    done, state = checkpoints.restore(state)
    put_in_network(state["params"])
    if done:
        log.info("Resuming after step %d of %d.", done, steps)

    remaining = range(done + 1, steps + 1)
    # A thread builds the next batch and sends it to the devices while they work on this one.
    batches = in_threads(partial(_batch_parts, task, config), remaining, most=1)
    with (
        closing(checkpoints),
        closing(batches),
        closing(TrainingLog(folder, done, steps, config.tensorboard)) as training_log,
        progress("Training", steps, done) as advance,
    ):
        for step in remaining:
            started = time.perf_counter()
            state["params"], state["moments"], on_device = update(
                state["params"], state["moments"], frozen, next(batches), step
            )
            metrics = {name: float(value) for name, value in jax.device_get(on_device).items()}
            metrics["seconds"] = round(time.perf_counter() - started, 3)
            if not math.isfinite(metrics["loss"]):
                raise InputError(
                    f"{folder}: the loss is {metrics['loss']} at step {step}. "
                    "Train in a new workdir with a lower --config.learning_rate."
                )
            dev_scores = {}
            if task.evaluate is None:
                state["best"] = state["params"]
            elif step in dev_steps:
                put_in_network(state["params"])
                dev_scores = task.evaluate()
                if (score := next(iter(dev_scores.values()))) > state["best_score"]:
                    state["best"], state["best_score"] = state["params"], float(score)
            training_log.add(step, metrics, dev_scores)
            if step in dev_steps or step % config.save_every == 0:
                checkpoints.save(step, state)
            advance(1)
    put_in_network(state["best"])
    return float(state["best_score"])
