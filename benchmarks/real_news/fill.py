"""Put the answers to labelling.md into a drawn period.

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
    given = {}
    for name, *rest in lines:
        if name == "F":
            period["facts"][rest[0]] = json.loads(" ".join(rest[1:]))
        else:
            given[name] = rest
    wrong = []
    for mark, (key, form) in _ANSWERS.items():
        empty = [(k, item) for k, item in enumerate(period[key]) if not item or item[3:4] == [""]]
        for n, (k, item) in enumerate(empty):
            answer = given.get(f"{mark}{n}", [])
            if not form.fullmatch(" ".join(answer)):
                wrong.append(f"{mark}{n}")
            else:
                period[key][k] = answer[0] if mark == "A" else item[:3] + answer
    if wrong:
        sys.exit(f"{answers}: missing, or not as labelling.md asks: {' '.join(wrong)}")
    Path(output).write_text(json.dumps(period).replace('["', '\n["') + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
