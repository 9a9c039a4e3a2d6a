"""The one training loop."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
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
from escr_jax.nn.devices import on_all_hosts, on_this_host
from escr_jax.nn.samplers import Sampler
from escr_jax.nn.workdir import Checkpoints, MetricsLog
from escr_jax.progress import log, progress

Loss: TypeAlias = Callable[[Any, Batch, Array], Array]


def cross_entropy(network: Any, batch: Batch, key: Array) -> Array:
    """[B] losses of a network whose logits are for the classes in `label`."""
    return optax.softmax_cross_entropy_with_integer_labels(network(batch, key), batch["label"])


@dataclass(frozen=True)
class Task:
    network: nnx.Module
    sampler: Sampler
    collate: Callable[[Ints], Batch]
    # Scores of the network as it stands, on dev. The first one selects the model: higher wins.
    evaluate: Callable[[], dict[str, float]] | None
    loss: Loss = cross_entropy
    # Shares of the learning rate, by how a weight's name starts. The others have all of it.
    rates: Mapping[str, float] = field(default_factory=dict)


def _optimizer(config: Config, steps: int) -> optax.GradientTransformation:
    warmup = round(config.warmup * steps)
    schedule = optax.join_schedules(
        [
            optax.linear_schedule(
                config.learning_rate / (warmup + 1), config.learning_rate, warmup
            ),
            optax.linear_schedule(config.learning_rate, 0, steps - warmup),
        ],
        [warmup],
    )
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
) -> tuple[Callable[..., tuple[Any, Any, Array]], list[Array], Any, Any]:
    """The jitted step and its first three arguments. Weights are a list, for Optax and Orbax."""
    split: Any = nnx.split(network, nnx.Param, ...)
    graph, variables, frozen = split
    params, structure = jax.tree.flatten(variables)
    optimizer = _optimizer(config, steps)
    paths = (path for path, _ in jax.tree.leaves_with_path(variables))
    names = (jax.tree_util.keystr(path, simple=True, separator=".") for path in paths)
    shares = [math.prod(r for start, r in rates.items() if n.startswith(start)) for n in names]

    def part_loss(params: Any, frozen: Any, part: Batch, key: Array) -> Array:
        rebuilt = nnx.merge(graph, jax.tree.unflatten(structure, params), frozen)
        return loss(rebuilt, part, key) @ part["weight"]

    def update(
        params: Any, moments: Any, frozen: Any, parts: Batch, step: Array
    ) -> tuple[Any, Any, Array]:
        count = len(parts["weight"])
        keys = jax.random.split(jax.random.fold_in(jax.random.key(config.seed), step), count)

        def add_part(total: Any, inputs: tuple[Batch, Array]) -> tuple[Any, None]:
            own = jax.value_and_grad(part_loss)(params, frozen, *inputs)
            return jax.tree.map(jnp.add, total, own), None

        zeros = (jnp.zeros(()), jax.tree.map(jnp.zeros_like, params))
        (total, gradients), _ = jax.lax.scan(add_part, zeros, (parts, keys), unroll=count == 1)
        updates, moments = optimizer.update(gradients, moments, params)
        updates = [share * own for share, own in zip(shares, updates, strict=True)]
        return optax.apply_updates(params, updates), moments, total

    return jax.jit(update, donate_argnums=1), params, optimizer.init(params), frozen


def _parts(task: Task, config: Config, step: int) -> Batch:
    """The step's batch as [accumulate, rows, ...], with the rows spread over the devices."""
    examples = task.sampler(step)
    weight = np.full(len(examples), 1 / len(examples), np.float32)  # padding rows get 0
    multiple = config.accumulate * jax.device_count()
    rows = math.ceil(config.batch_size / multiple) * multiple
    batch = pad_rows(task.collate(examples) | {"weight": weight}, rows)
    parts = {key: x.reshape(config.accumulate, -1, *x.shape[1:]) for key, x in batch.items()}
    return on_all_hosts(parts, None, "data")


def fit(task: Task, config: Config, folder: Path) -> float:
    """Train, or resume. The network ends with its best weights, whose dev score is returned."""
    steps = config.steps or config.epochs * task.sampler.steps_per_epoch
    due = {math.ceil(steps * n / config.evaluations) for n in range(1, config.evaluations + 1)}
    network = task.network
    update, params, moments, frozen = update_step(network, task.loss, config, steps, task.rates)
    structure = jax.tree.structure(nnx.state(network, nnx.Param))
    state, frozen = on_all_hosts(({"params": params, "moments": moments}, frozen))
    state |= {"best": state["params"], "best_score": -math.inf}
    del params, moments  # a copy of each would stay to the end

    def use(weights: Any) -> None:
        nnx.update(network, jax.tree.unflatten(structure, on_this_host(weights)))

    checkpoints = Checkpoints(folder)
    done, state = checkpoints.restore(state)
    use(state["params"])
    metrics = MetricsLog(folder, done)
    if done:
        log.info("Resuming after step %d of %d.", done, steps)

    with progress("Training", steps, done) as advance:
        for step in range(done + 1, steps + 1):
            started = time.perf_counter()
            state["params"], state["moments"], loss = update(
                state["params"], state["moments"], frozen, _parts(task, config, step - 1), step
            )
            line = {"step": step, "loss": float(loss)}
            line["seconds"] = round(time.perf_counter() - started, 3)
            if not math.isfinite(line["loss"]):
                raise InputError(
                    f"{folder}: the loss is {line['loss']} at step {step}. "
                    "Train in a new workdir with a lower --config.learning_rate."
                )
            if task.evaluate is None:
                state["best"] = state["params"]
            elif step in due:
                use(state["params"])
                scores = task.evaluate()
                line |= {f"dev_{name}": value for name, value in scores.items()}
                summary = ", ".join(f"{name} {value:.4g}" for name, value in scores.items())
                log.info("Step %d of %d, on dev: %s", step, steps, summary)
                if (score := next(iter(scores.values()))) > state["best_score"]:
                    state["best"], state["best_score"] = state["params"], float(score)
            metrics.lines.append(line)
            if step in due or step % config.save_every == 0:
                metrics.write()
                checkpoints.save(step, state)
            advance(1)
    use(state["best"])
    return float(state["best_score"])
