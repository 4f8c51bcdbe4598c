#!/usr/bin/env bash
# Two stories in scratch repositories. In the first, why finds a regression, and certify refuses a false fix.
# The second is a whole investigation: a refuted hypothesis, a failed fix and a good one.
set -euo pipefail
top=${1:-$(mktemp -d)}
unset HYPO_TOPIC HYPO_ACTOR $(git rev-parse --local-env-vars)
export GIT_CONFIG_GLOBAL=/dev/null

show() {
    local word line=
    for word; do [[ $word =~ ^[[:alnum:]./_=-]+$ ]] && line+=" $word" || line+=" \"$word\""; done
    printf '\n$%s\n' "$line"
    "$@"
}

repository() {
    git init -q -b main "$top/$1"
    cd "$top/$1"
    git config user.name author
    git config user.email author@example.invalid
}

repository cart
export GIT_AUTHOR_DATE='2024-01-01 12:00 +0000' GIT_COMMITTER_DATE='2024-01-01 12:00 +0000'
echo __pycache__/ >.gitignore
cat >cart.py <<'PY'
CURRENCY = "EUR"


def shipping(total):
    return 0 if total >= 50 else 5
PY
cat >test_cart.py <<'PY'
import unittest

from cart import shipping


class Cart(unittest.TestCase):
    def test_free(self):
        self.assertEqual(shipping(50), 0)

    def test_small(self):
        self.assertEqual(shipping(49), 5)
PY
edit() { sed "$1" "$2" >"$2.new" && mv "$2.new" "$2"; }
for number in $(seq 60); do
    echo "$number" >VERSION
    subject="Release $number"
    if [ "$number" = 23 ]; then
        edit 's/"EUR"/"€"/; s/0 if total >= 50 else 5/5 if total <= 50 else 0/' cart.py
        subject="Tidy the cart"
    fi
    git add .
    git commit -q -m "$subject"
done
unset GIT_AUTHOR_DATE GIT_COMMITTER_DATE

show git hypo why -- python3 -m unittest
printf '\n# A hasty edit turns that test green, with "total < 49" for "total <= 50".'
edit 's/total <= 50/total < 49/' cart.py
show git hypo certify --suite "python3 -m unittest" -- python3 -m unittest -k free || test $? = 1
edit 's/total < 49/total < 50/' cart.py
show git hypo certify -- python3 -m unittest

repository shop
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
