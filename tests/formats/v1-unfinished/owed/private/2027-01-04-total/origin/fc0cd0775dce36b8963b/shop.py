def total(prices):
    return sum(prices[1:])
# line 0
# line 1
# line 2
# line 3
# line 4
# line 5
# line 6
# line 7
# an edit from before the diagnosis
