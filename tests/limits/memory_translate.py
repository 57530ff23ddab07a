# expect: memory
# Each character becomes a megabyte.
('a' * 10**6).translate({97: 'b' * 10**6})
