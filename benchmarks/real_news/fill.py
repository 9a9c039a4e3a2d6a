"""Puts the answers to labelling.md into a drawn period.

python -m benchmarks.real_news.fill DRAWN.json ANSWERS.txt benchmarks/real_news/train/YYYY-MM.json
"""

import json
import re
import sys
from pathlib import Path

_SLUG = r"[a-z0-9][a-z0-9.-]*"
_ANSWERS = {
    "W": ("words", re.compile(rf"{_SLUG}/{_SLUG} [hps]|- [gmx]|[B?]")),
    "S": ("sentences", re.compile(r"[AB?]")),
    "A": ("stories", re.compile(_SLUG)),
}


def main(drawn: str, answers: str, output: str) -> None:
    period = json.loads(Path(drawn).read_text())
    lines = (line.split() for line in Path(answers).read_text().splitlines() if line.strip())
    answer_by_line = {}
    for name, *rest in lines:
        if name == "F":
            period["facts"][rest[0]] = json.loads(" ".join(rest[1:]))
        else:
            answer_by_line[name] = rest
    faulty_lines = []
    for prefix, (key, pattern) in _ANSWERS.items():
        unlabelled = [
            (k, item) for k, item in enumerate(period[key]) if not item or item[3:4] == [""]
        ]
        for n, (k, item) in enumerate(unlabelled):
            answer = answer_by_line.get(f"{prefix}{n}", [])
            if not pattern.fullmatch(" ".join(answer)):
                faulty_lines.append(f"{prefix}{n}")
            else:
                period[key][k] = answer[0] if prefix == "A" else item[:3] + answer
    if faulty_lines:
        sys.exit(f"{answers}: missing, or not as labelling.md asks: {' '.join(faulty_lines)}")
    Path(output).write_text(json.dumps(period).replace('["', '\n["') + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
