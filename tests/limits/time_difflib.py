# expect: time
# Two long sequences with few distinct items.
import difflib
difflib.SequenceMatcher(None, 'ab' * 10**5, 'ba' * 10**5, autojunk=False).ratio()
