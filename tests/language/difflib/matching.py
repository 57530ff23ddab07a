from difflib import SequenceMatcher, get_close_matches

matcher = SequenceMatcher(None, "the quick brown fox", "a quack frown fix")
print(matcher.find_longest_match(), matcher.get_matching_blocks(), matcher.get_opcodes())
print(list(matcher.get_grouped_opcodes(1)))
print(matcher.ratio(), matcher.quick_ratio(), matcher.real_quick_ratio())
print(SequenceMatcher(str.isspace, " cat dog", "cat  cat dog").get_matching_blocks())
for autojunk in True, False:
    print(SequenceMatcher(None, "b" + "a" * 30, "a" * 200, autojunk).ratio())
print(SequenceMatcher(a=[1, 2, 3], b=(2, 3.0)).get_opcodes(), SequenceMatcher().ratio())
print(get_close_matches("clock", ["cloche", "cloak", "lock", "block", "bell"]))
