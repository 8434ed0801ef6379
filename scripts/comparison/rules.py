"""Random rules that fit their sources, so that most of them load and select something."""

from random import Random
from typing import Any

from .sources import Metric, Source

Keys = dict[str, Any]


def some(rng: Random, **keys: tuple[float, list[Any]]) -> Keys:
    """Gives each key, with its probability, one of its values."""
    return {k: rng.choice(values) for k, (p, values) in keys.items() if values and rng.random() < p}


def conditions(source: Source, sources: list[Source]) -> list[Any]:
    own = [f"{m.name} {op} {m.bounds[0]}" for m in source.metrics[:2] for op in (">", ">=", "!=")]
    own += [f"{source.metrics[0].name} {op} {source.metrics[0].bounds[-1]}" for op in ("<", "<=")]
    others = [(other.name, other.metrics[1]) for other in sources if other is not source]
    joins = [f"{name}.{metric.name} >= {metric.bounds[0]}" for name, metric in others]
    return [*own, *joins * 3, [own[0], own[-1]], *["nesting == 2"] * (source.pack == "complexity")]


def limits(rng: Random, metric: Metric) -> Keys:
    bound = "min" if metric.name in ("coverage", "bytes_per_second") else "max"
    bounded = {bound: rng.choice(metric.bounds)} | some(rng, ratchet=(0.7, [True, True, "tight"]))
    relative = {"max_regression": rng.choice(metric.regressions)}
    return rng.choice([relative, relative, relative, bounded, bounded | relative])


def override(rng: Random, source: Source, metric: Metric) -> Keys:
    changes: list[Keys] = [
        {key: value for key, value in limits(rng, metric).items() if key != "ratchet"},
        {"max_regression": rng.choice(metric.regressions)},
        {"ignore_below": rng.choice(metric.bounds)},
        {"severity": rng.choice(["ignore", "warn", "fail"])},
    ]
    selection = some(rng, group=(0.3, source.groups)) or some(rng, match=(1, source.patterns))
    return selection | rng.choice(changes)


def rule(rng: Random, source: Source, sources: list[Source], refs: list[Any]) -> Keys:
    if rng.random() < 0.15:
        names = [source.name, [each.name for each in sources]]
        return {"max_regression": rng.choice(["10%", "25%"])} | some(rng, source=(0.7, names))
    metric = rng.choice([source.metrics[0], *source.metrics])
    keys: Keys = {"source": source.name, "metric": metric.name} | limits(rng, metric)
    keys |= some(
        rng,
        match=(0.2, source.patterns),
        exclude=(0.15, ["*_body", "/2$/", "main"]),
        group=(0.12, [group[:4] + "*" for group in source.groups]),
        under=(0.2, source.callers),
        where=(0.2, conditions(source, sources)),
        ignore_below=(0.15, metric.bounds[:1]),
        optional=(0.3, [True]),
        noise=(0.2, ["none", "none", "auto"]),
        severity=(0.2, ["warn", "warn", "fail"]),
        message=(0.15, ["Ask the owners."]),
    )
    if "max_regression" in keys:
        keys |= some(rng, against=(0.15, refs), better=(0.08, ["higher", "lower"]))
    if rng.random() < 0.2:
        keys["aggregate"] = rng.choice(["sum", "count", "max", "mean", "geomean", "p95"])
        if keys["aggregate"] == "count":
            keys = {key: keys[key] for key in keys if key not in ("min", "max", "ignore_below")}
            keys |= {"max": rng.choice([3, 12]), "max_regression": rng.choice([0, "10%"])}
        return keys
    overrides = [override(rng, source, metric) for _ in range(rng.randint(1, 3))]
    actions = ["ignore", "warn", "fail"]
    return keys | some(
        rng, overrides=(0.3, [overrides]), on_added=(0.2, actions), on_removed=(0.25, actions)
    )


def pack(rng: Random, source: Source) -> Keys:
    first = {"complexity": "complexity-*", "benchmarks": "benchmark-time", "profile": "self-share"}
    change = override(rng, source, source.metrics[0]) | {"rule": first[source.pack]}
    whole = {"rule": first[source.pack]} | {"max_regression": "30%"}
    return {"pack": source.pack, "source": source.name} | some(
        rng,
        match=(0.1, source.patterns),
        exclude=(0.15, source.patterns),
        severity=(0.15, ["warn"]),
        overrides=(0.3, [[change], [whole]]),
    )


def waiver(rng: Random, waived: Keys, sources: list[Source]) -> Keys:
    source = next((each for each in sources if each.name == waived.get("source")), sources[0])
    metrics = [metric for metric in source.metrics if metric.name == waived.get("metric")]
    ids = rng.choice([waived.get("id", "*"), waived.get("id", "*"), "r*"])
    has_one_unit = metrics and ids == waived.get("id") and "aggregate" not in waived
    return {"rule": ids, "reason": "agreed"} | some(
        rng,
        match=(0.5, source.patterns),
        metric=(0.2, [metric.name for metric in metrics]),
        group=(0.15, source.groups),
        until=(0.3, ["2001-01-01", "2999-01-01"]),
        up_to=(0.5, metrics[0].bounds if has_one_unit else []),
    )


def policy(rng: Random, sources: list[Source], refs: list[Any]) -> Keys:
    """The `rules`, `include` and `waivers` of a file. `refs` are the values for `against`."""
    packed = [source for source in sources if rng.random() < 0.4]
    ruled = [source for source in sources if source not in packed]
    ruled += rng.choices(sources, k=rng.randint(1, 3))
    rules = [
        some(rng, id=(0.85 if i else 1, [f"r{i}"])) | rule(rng, source, sources, refs)
        for i, source in enumerate(ruled)
    ]
    return {
        "rules": rules,
        "include": [pack(rng, source) for source in packed],
        "waivers": [waiver(rng, each, sources) for each in rules if rng.random() < 0.15],
    }


def edited(rng: Random, old: Keys, fresh: Keys) -> Keys:
    """`old` after one edit that may loosen or tighten it. New parts come from `fresh`."""
    rules = [dict(each) for each in old["rules"]]
    target, roll = rng.choice(rules), rng.random()
    if roll < 0.3:
        target["max_regression"] = rng.choice(["1%", "15%", "80%"])
    elif roll < 0.5:
        target |= rng.choice([{"severity": "warn"}, {"exclude": "read_*"}, {"id": "renamed"}])
    elif roll < 0.65:
        del target[rng.choice(list(target))]
    elif roll < 0.8 and len(rules) > 1:
        rules.remove(target)
    else:
        key = rng.choice(["include", "waivers"])
        return old | {key: fresh[key]}
    return old | {"rules": rules}
