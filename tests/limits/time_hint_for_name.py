# expect: NameError|time
# The hint for a missing name looks through 200,000 others.
globals().update(('a_long_variable_name_%09d' % i, 0) for i in range(200000))
a_long_variable_name_x
