#!/usr/bin/env bash
# A whole investigation in a scratch repository: a refuted hypothesis, a failed fix and a good one.
set -euo pipefail
shop=${1:-$(mktemp -d)}/shop
mkdir -p "$shop"
cd "$shop"
unset HYPO_TOPIC HYPO_ACTOR $(git rev-parse --local-env-vars)
export GIT_CONFIG_GLOBAL=/dev/null

show() {
    local word line=
    for word; do [[ $word =~ ^[[:alnum:]./_=-]+$ ]] && line+=" $word" || line+=" \"$word\""; done
    printf '\n$%s\n' "$line"
    "$@"
}

git init -q -b main
git config user.name author
git config user.email author@example.invalid
cat >shop.py <<'PY'
def total(prices, discount=0):
    return round(sum(prices[1:]) * (1 - discount), 2)
PY
cat >test_shop.py <<'PY'
import unittest

from shop import total


class Total(unittest.TestCase):
    def test_empty_cart(self):
        self.assertEqual(total([]), 0)
PY
git add .
git commit -q -m "Add the shop"

show git hypo start low-totals --autonomous \
    --symptom "a cart of 1, 2 and 3 costs 5" --success "every cart costs the sum of its prices" \
    --repro "python3 -c 'from shop import total; assert total([1, 2, 3]) == 6'" --suite "python3 -m unittest"
cd "$(git hypo path)"
show git hypo add "rounding loses money" --criterion "total([0, 0.1, 0.2]) is not 0.3" --cost low
show git hypo add "the first price is skipped" --criterion "total([5]) is not 5" --likelihood high
show git hypo add "a discount applies by default" --criterion "total([0, 10]) is below 10" --gain low

show git hypo round
show git hypo probe -- python3 -c "from shop import total; assert total([0, 0.1, 0.2]) == 0.3"
show git hypo verdict false -m "fractions add up exactly"
show git hypo review approve --as reviewer -m "rounding is sound; the loss is a whole price"
show git hypo rank -m "exactly one price is missing, so look at which are summed"

show git hypo round
show git hypo probe -- python3 -c "from shop import total; assert total([5]) == 5"
show git hypo verdict true -m "a cart with one price costs nothing"
show git hypo review approve --as reviewer -m "the slice drops the first price"

printf 'def total(prices, discount=0):\n    return round(sum(prices[1:] or prices) * (1 - discount), 2)\n' >shop.py
show git hypo fix -m "keep the price of a cart that holds only one" || test $? = 1
show git hypo review fail --as reviewer -m "it special-cases the probe; larger carts are still wrong"

printf 'def total(prices, discount=0):\n    return round(sum(prices) * (1 - discount), 2)\n' >shop.py
show git hypo fix -m "sum every price"
show git hypo review approve --as reviewer -m "no slice is left, and the suite passes"
show git hypo close -m "an off-by-one slice"
show git hypo verify

printf '\nRead the archive, starting with the board:\n'
ls -d "$PWD"/docs/hypo-driven-ps/*/low-totals-{board.md,log.md,verdicts/*}
