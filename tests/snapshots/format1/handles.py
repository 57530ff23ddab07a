connection = connect()
# After loading:
print(type(connection).__name__)
try:
    pause([connection])
except RuntimeError as error:
    print(error)
