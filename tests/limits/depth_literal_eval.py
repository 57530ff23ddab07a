# expect: SyntaxError
# A literal of nested lists.
import ast
ast.literal_eval('[' * 10**6 + ']' * 10**6)
