"""The commands that solve the project's bug, by the phase in which an agent types them."""

STEPS = {
    "ready": ["git hypo add 'the first price is skipped' --criterion 'total([5]) is not 5'", "git hypo round"],
    "diagnosis": [
        "git hypo probe -- python -c 'from shop import total; assert total([5]) == 5'",
        "git hypo verdict true -m 'one price costs nothing'",
    ],
    "diagnosis-review": ["git hypo review approve -m 'the slice drops it'"],
    "repair": ["sed -i 's/prices.1:./prices/' shop.py", "git hypo fix -m 'sum all'"],
    "repair-review": ["git hypo review approve -m 'it holds'"],
    "rerank": ["git hypo close -m 'a slice'"],
}
